import { sql } from 'kysely';
import { MENTION_WAYS, type MentionWay, strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import {
  type IntelView,
  intelViewOf,
  isAccused,
  isCurrent,
  visibleValues,
} from '#server/modules/intel/intel-view.ts';
import { INDEXED_VALUE } from '#server/modules/intel/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import { isBlockKey, keysAbove, placeValue, prefixesIn } from './keys.ts';
import { readStatements, type Statement } from './statements.ts';

/** A statement as it bears on a value that was asked about. */
export interface Mention extends Statement {
  how: MentionWay;
}

/** A file-sharing site has tens of thousands. One more is read, which shows that some are left. */
export const MOST_URLS_OF_HOST = 200;

function probesFor(text: string, prefixes: number[]) {
  const value: Value | null = readValue(text);
  const normal = value?.text ?? text;
  const host = value?.type === 'url' ? placeValue(value.host).key : null;
  const key = host ?? placeValue(normal).key;
  return { text, normal, key, isUrl: host !== null, above: keysAbove(key, prefixes) };
}

async function urlsOnHosts(intel: IntelView, keys: string[]): Promise<Statement[]> {
  const urls = visibleValues(intel).where('type', '=', 'url');
  const hosts = await urls.select('key').distinct().where(oneOf('key', keys)).execute();
  const found: Statement[] = [];
  for (const { key } of hosts) {
    // Those that count against the host come first, so that the bound never changes its verdict.
    const weightiest = urls
      .where('key', '=', key)
      .orderBy(isAccused(intel), 'desc')
      .orderBy(isCurrent(), 'desc')
      .orderBy('checkable', 'desc');
    found.push(...(await readStatements(intel, weightiest.limit(MOST_URLS_OF_HOST + 1))));
  }
  return found;
}

/**
 * Where intelligence names each of these values: itself, a URL's host, a parent domain, a block
 * that holds it, or a URL on it. Closest ties come first. Context, revoked and expired ones are included.
 */
export async function findMentions(
  intel: IntelView,
  texts: readonly string[],
): Promise<Map<string, Mention[]>> {
  const prefixes = await prefixesIn(intel.db, 'indicators');
  const asked = texts.map((text) => probesFor(text, prefixes));
  const [urls, others] = [asked.filter(({ isUrl }) => isUrl), asked.filter(({ isUrl }) => !isUrl)];

  const keys = [...new Set(asked.flatMap(({ key, above }) => [key, ...above]))];
  const named = visibleValues(intel).where(oneOf('key', keys));
  const wanted = JSON.stringify(urls.map((url) => url.normal));
  const sameUrl = named
    .where('type', '=', 'url')
    .where(INDEXED_VALUE, 'in', sql<string>`(select value from json_each(${wanted}))`);
  const byKey = groupBy(
    await readStatements(intel, named.where('type', '!=', 'url')),
    (s) => s.key,
  );
  const byUrl = groupBy(
    urls.length > 0 ? await readStatements(intel, sameUrl) : [],
    (s) => s.value,
  );
  const byHost = groupBy(
    await urlsOnHosts(
      intel,
      others.map(({ key }) => key),
    ),
    (s) => s.key,
  );

  const as = (how: MentionWay, statements: Statement[] = []): Mention[] =>
    statements.map((statement) => ({ ...statement, how }));
  return new Map(
    asked.map(({ text, normal, key, isUrl, above }) => {
      const mentions = [
        ...as('exact', byUrl.get(normal)),
        ...as(isUrl ? 'host' : 'exact', byKey.get(key)),
        ...above.flatMap((wider) => {
          const covering = byKey.get(wider)?.filter(({ checkable }) => checkable);
          return as(isBlockKey(wider) ? 'block' : 'parent', covering);
        }),
        ...as('url', isUrl ? [] : byHost.get(key)),
      ];
      return [text, mentions];
    }),
  );
}

export function byCloseness(a: Mention, b: Mention): number {
  return MENTION_WAYS.indexOf(a.how) - MENTION_WAYS.indexOf(b.how);
}

/** The statements that name exactly this value and have not been revoked. */
export async function statementsNaming(intel: IntelView, text: string): Promise<Statement[]> {
  const mentions = (await findMentions(intel, [text])).get(text) ?? [];
  return mentions.filter(({ how, status }) => how === 'exact' && status !== 'revoked');
}

/** The strictest marking under which intelligence names each value. Unmarked ones are left out. */
export async function tlpOfValues(
  services: Services,
  tenantId: number,
  texts: readonly string[],
): Promise<Map<string, Tlp>> {
  const mentions = await findMentions(await intelViewOf(services, { tenantId }), texts);
  return new Map(
    [...mentions].flatMap(([text, found]) => {
      const tlp = strictestTlp(found.map((mention) => mention.tlp));
      return tlp ? [[text, tlp] as const] : [];
    }),
  );
}
