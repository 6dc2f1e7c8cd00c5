import { sql } from 'kysely';
import { pages, withQuery } from '#contract/pages.ts';
import { type ImportScope, listEffect } from '#server/modules/data/effects.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Module } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { findSource } from '#server/store/sources/sources.ts';

/**
 * The matches that an import can have raised. Null for any of its time: a log may raise any match,
 * but a report only those of its own values.
 */
export async function matchesOpenTo(
  { workspace, reference }: Services,
  { tenantId, sources, start, finished, isShared }: ImportScope,
): Promise<number[] | null> {
  if (!isShared) return null;
  for (const id of sources) if ((await findSource(workspace, id))?.kind === 'sensor') return null;

  const matches = await workspace
    .selectFrom('matches')
    .select(['id', 'key'])
    .where('tenantId', '=', tenantId)
    .execute();
  const keys = matches.map(({ key }) => key);
  // A feed's one article grows with each file, and does not say which file brought a value.
  const { rows } = await sql<{ key: string }>`
    select distinct key from indicators cross join articles on articles.id = indicators.article
    left join articleFiles as file on file.id = indicators.file
    where ${oneOf('key', keys)} and ${oneOf('articles.source', sources)}
      and (articles.kind not in ('list', 'report')
        or coalesce(file.importedAt, articles.importedAt) between ${start} and ${finished})`.execute(
    reference,
  );
  const own = new Set(rows.map(({ key }) => key));
  return matches.flatMap(({ id, key }) => (own.has(key) ? id : []));
}

export const effectsOf: Module['effectsOf'] = async (services, scope) => {
  const { tenantId, start, end } = scope;
  const ids = await matchesOpenTo(services, scope);
  const matches = services.workspace
    .selectFrom('matches')
    .select('key')
    .where('tenantId', '=', tenantId)
    .where('assessment', 'is not', null)
    .where((where) => where.between('foundAt', start, end))
    .$if(ids !== null, (query) => query.where(oneOf('id', ids ?? [])))
    .orderBy('key');
  return [
    await listEffect({ change: 'raised', what: 'match' }, matches, ({ key }) => ({
      label: textOfKey(key),
      link: withQuery(pages.matches(), { tab: 'all', filter: textOfKey(key) }),
    })),
  ];
};
