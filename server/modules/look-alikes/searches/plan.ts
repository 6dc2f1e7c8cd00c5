// Decides what Spoor asks about by itself. `searcher.ts` does the asking.
import { sql } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readName } from '#contract/values/names.ts';
import type { Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { brandOf } from '#server/lib/look-alikes/brand.ts';
import { permutationsOf } from '#server/lib/look-alikes/permutations.ts';
import { refetchFeed } from '#server/modules/live/marks.ts';
import { questionsAbout, requestAnswers } from '#server/modules/live/requests.ts';
import { findWithheld } from '#server/modules/live/withheld.ts';
import { worrying } from '#server/modules/look-alikes/notices.ts';
import type { Scope } from '#server/modules/look-alikes/scoring/scope.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import { listWatches } from '#server/modules/look-alikes/watched.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { contactOf } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { newDomains } from '#server/providers/feeds/reference.ts';

/** Permutations are shared out among the watched domains, within these bounds. */
const PERMUTATIONS = { inAll: 5000, mostEach: 1000, fewestEach: 20 };
const MOST_FOLLOWED = 200;
/** The rank of a look-alike that is already known, and is resolved daily to see it come alive. */
export const FOLLOWED = -1;
const ASKING_REGISTRIES = 'Look-alike';

export const asDomain = (text: string): Value => ({ type: 'domain', text });

/** The watched values that may be told to others. */
async function askable({ intel: { services, tenantId } }: Scope): Promise<string[]> {
  const names = (await listWatches(services.workspace, tenantId))
    .filter(({ watched, isInvented }) => watched && !isInvented)
    .map(({ domain }) => domain);
  const domains = names.filter((name) => name.includes('.'));
  const withheld = await findWithheld(services, tenantId, domains.map(asDomain));
  return names.filter((name) => !withheld.has(name));
}

/** Only registered domains: a host's name may be made for one victim, and tell who is asking. */
async function followedDomains(db: WorkspaceDb, tenantId: number): Promise<string[]> {
  const rows = await worrying(db, tenantId)
    .select(['site', 'domain'])
    .limit(MOST_FOLLOWED)
    .execute();
  return [...new Set(rows.filter(({ site, domain }) => site === domain).map(({ site }) => site))];
}

function rankedPermutations(scope: Scope, watched: string[]): [name: string, rank: number][] {
  const domains = watched.filter((name) => name.includes('.'));
  const { inAll, mostEach, fewestEach } = PERMUTATIONS;
  const share = Math.max(fewestEach, Math.min(mostEach, Math.floor(inAll / domains.length)));
  return domains.flatMap((domain) =>
    permutationsOf(domain)
      .slice(0, share)
      .filter((name) => scope.resemblanceOf(name))
      .map((name, rank): [string, number] => [name, rank]),
  );
}

/** Makes these the questions of a search. An answer that a look-alike rests on is kept. */
async function replaceQuestions(
  db: WorkspaceDb,
  search: Pick<Question, 'tenantId' | 'search'>,
  ranks: Map<string, number>,
): Promise<void> {
  await db
    .deleteFrom('lookAlikeQuestions')
    .where((where) => where.and({ ...search, unread: 0 }))
    .where((where) => where.not(oneOf('subject', [...ranks.keys()])))
    .where(
      sql<boolean>`(foundAt is null
        or subject not in (select name from lookAlikes where tenantId = ${search.tenantId}))`,
    )
    .execute();

  const rows = [...ranks].map(([subject, rank]) => ({ ...search, subject, rank, dueAt: 0 }));
  for (const some of chunksOf(rows)) {
    await db
      .insertInto('lookAlikeQuestions')
      .values(some)
      .onConflict((existing) => existing.doUpdateSet({ rank: sql`excluded.rank` }))
      .execute();
  }
}

export async function planSearches(scope: Scope): Promise<void> {
  const { services, tenantId } = scope.intel;
  const { level } = await contactOf(services, tenantId);
  const watched = level === null || level === 'stored' ? [] : await askable(scope);

  const brands = watched.map((name) => readName(brandOf(name).label) ?? name);
  const names = new Map(level === 'target' ? rankedPermutations(scope, watched) : []);
  if (level === 'target') {
    for (const domain of await followedDomains(services.workspace, tenantId)) {
      names.set(domain, FOLLOWED);
    }
  }

  await services.workspace.transaction().execute(async (db) => {
    const ranks = new Map(brands.map((brand) => [brand, 0]));
    await replaceQuestions(db, { tenantId, search: 'certificates' }, ranks);
    await replaceQuestions(db, { tenantId, search: 'permutations' }, names);
  });
}

/** For the date of registration and the registrar's contact. */
export async function askRegistries(services: Services, tenantId: number): Promise<void> {
  await requestAnswers(services, {
    tenantId,
    values: (await followedDomains(services.workspace, tenantId)).map(asDomain),
    topics: ['registration'],
    priority: 'discovery',
    reason: ASKING_REGISTRIES,
    freshMs: 7 * DAY_MS,
  });
}

/** A registry's answer names the domain's own name servers too. */
export async function ownQuestions(db: WorkspaceDb, tenantId: number, names: string[]) {
  const byDomain = groupBy(names, (name) => splitName(name).primaryDomain);
  const questions = await questionsAbout(db, tenantId, [...byDomain.keys()]);
  return questions
    .filter(({ reason }) => reason === ASKING_REGISTRIES)
    .flatMap(
      ({ subject, provider }) => byDomain.get(subject)?.map((name) => ({ name, provider })) ?? [],
    );
}

/** Only the hits of the last download were kept, so other watched names need another. */
export function rereadNewDomains(db: WorkspaceDb, tenantId: number): Promise<void> {
  return refetchFeed(db, { tenantId, name: newDomains.name });
}
