import type { WatchOrigin } from '#contract/terms/look-alikes.ts';
import { splitName } from '#contract/values/domains.ts';
import { readName } from '#contract/values/names.ts';
import { hostOrSelf, readValue } from '#contract/values/values.ts';
import { splitAtSuffix } from '#server/lib/look-alikes/brand.ts';
import { seedDomains } from '#server/modules/inventory/asset-facts.ts';
import { listLabels } from '#server/modules/workspace/labels.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import { requestCatchUp } from '#server/store/followers.ts';

export interface Watch {
  /** A registered domain, or a brand as one word. */
  domain: string;
  origin: WatchOrigin;
  watched: boolean;
  /** A brand of the demo, which nobody is asked about. */
  isInvented?: boolean;
}

const MOST_ADDED = 1000;
const SHORTEST_BRAND = 3;
const LEGAL_FORM = /[\s,]+(?:inc|ltd|llc|llp|plc|corp|co|gmbh|ag|sa|bv|nv|ab|oy|limited)\.?$/i;

/** The registered domain of a name, a URL or an e-mail address. */
function domainIn(text: string): string | null {
  const value = readValue(text);
  const host = value && hostOrSelf(value);
  if (host?.type !== 'domain') return null;
  return splitName(host.text).knownSuffix ? splitAtSuffix(host.text).domain : null;
}

/** A brand as it would stand in a name: "Larkspur Freight Ltd" is `larkspurfreight`. */
function brandWord(label: string): string | null {
  const letters = label.replace(LEGAL_FORM, '').replace(/[^\p{L}\p{M}\p{N}]/gu, '');
  return letters.length >= SHORTEST_BRAND ? readName(letters) : null;
}

const watchedForm = (text: string): string | null => domainIn(text) ?? brandWord(text);

/** Seeds, brands and added domains, by name, with those that are switched off. */
export async function listWatches(db: WorkspaceDb, tenantId: number): Promise<Watch[]> {
  const watches = new Map<string, Watch>();
  function add(domain: string | null, origin: WatchOrigin, isInvented = false): void {
    if (!domain || watches.has(domain)) return;
    watches.set(domain, { domain, origin, watched: true, isInvented });
  }

  for (const seed of await seedDomains(db, tenantId)) add(domainIn(seed), 'seed');
  for (const { name, demo } of await listLabels(db, tenantId, 'brand')) {
    add(watchedForm(name), 'brand', demo === 1);
  }

  const choices = db.selectFrom('watchChoices').selectAll().where('tenantId', '=', tenantId);
  for (const { domain, watched } of await choices.execute()) {
    const known = watches.get(domain);
    if (watched) add(domain, 'added');
    else if (known) known.watched = false;
  }
  return [...watches.values()].sort((a, b) => (a.domain < b.domain ? -1 : 1));
}

export function watchedAmong(watches: readonly Watch[]): string[] {
  return watches.filter(({ watched }) => watched).map(({ domain }) => domain);
}

export async function watchedNames(db: WorkspaceDb, tenantId: number): Promise<string[]> {
  return watchedAmong(await listWatches(db, tenantId));
}

function findWatch(watches: readonly Watch[], text: string): Watch | undefined {
  const spellings = [text, domainIn(text) ?? (text.includes('.') ? null : brandWord(text))];
  return watches.find(({ domain }) => spellings.includes(domain));
}

/** Adds a domain, or switches a seed or a brand on again. */
export function watch(workspace: WorkspaceDb, actor: Actor, text: string): Promise<Watch> {
  const { tenantId } = actor;
  return workspace.transaction().execute(async (db) => {
    const watches = await listWatches(db, tenantId);
    const known = findWatch(watches, text);
    if (known?.watched) return known;

    const domain = known?.domain ?? domainIn(text);
    if (!domain) throw invalid(`"${text}" is not a public domain such as example.com.`, 'domain');
    if (!known && watches.filter(({ origin }) => origin === 'added').length >= MOST_ADDED) {
      throw invalid(`At most ${MOST_ADDED.toLocaleString('en')} domains can be added.`, 'domain');
    }

    const choice = { tenantId, domain };
    await db
      .deleteFrom('watchChoices')
      .where((where) => where.and(choice))
      .execute();
    if (!known) {
      await db
        .insertInto('watchChoices')
        .values({ ...choice, watched: 1 })
        .execute();
    }
    await audit(db, actor, { action: 'look-alike.watch', target: domain });
    await requestCatchUp(db);
    return { domain, origin: known?.origin ?? 'added', watched: true };
  });
}

export function unwatch(workspace: WorkspaceDb, actor: Actor, text: string): Promise<void> {
  const { tenantId } = actor;
  return workspace.transaction().execute(async (db) => {
    const known = findWatch(await listWatches(db, tenantId), text);
    if (!known) throw notFound('The watched domain');

    const choice = { tenantId, domain: known.domain };
    const change =
      known.origin === 'added'
        ? db.deleteFrom('watchChoices').where((where) => where.and(choice))
        : db.replaceInto('watchChoices').values({ ...choice, watched: 0 });
    await change.execute();
    await audit(db, actor, { action: 'look-alike.unwatch', target: known.domain });
    await requestCatchUp(db);
  });
}
