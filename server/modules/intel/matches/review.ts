import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { readStatements, type Statement } from '#server/modules/intel/indicators/statements.ts';
import { findWarnings } from '#server/modules/intel/indicators/warnings.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { assess, claimOfKey } from './assessment.ts';
import { EventMatcher, keysInEvents } from './evidence/event-evidence.ts';
import { type Evidence, reachOf, readHistory, type Tallies, Tally } from './evidence/evidence.ts';
import { type SeenMachines, storeMachines } from './machines.ts';
import {
  IS_MATCHABLE,
  isUrlKey,
  matchKeysAmong,
  matchKeysOf,
  underMatchKeys,
  watchedIndicators,
} from './match-keys.ts';
import { foundMatches, type StoredMatch } from './matches.ts';
import { assumeReported, raiseMatches } from './raises.ts';

const MATCHES_AT_ONCE = 200;
/** Keeps each transaction short, since people's edits wait for it. */
const MACHINES_AT_ONCE = 10_000;

export interface Review {
  arrivals: Tallies;
  /** The whole history in events of those keys for which it has been read. */
  inEvents: Tallies;
  /** The keys to assess again: all of them once intelligence has changed. */
  due: readonly string[] | 'all';
  /** Whether a key's stored evidence cannot be added to, as when sightings have gone. */
  rereads: (key: string) => boolean;
}

interface Update extends SeenMachines, Pick<StoredMatch, 'evidence' | 'assessment'> {
  /** Nothing is seen of it any more, so its next sighting is a new find. */
  isUnseen: boolean;
  /** Spoor 0.1.0 counted these machines but listed only fifty. They are not new. */
  isBackfill: boolean;
}

async function storeUpdates({ services }: IntelView, updates: Update[]): Promise<void> {
  if (updates.length === 0) return;
  const rows = updates.map((each) => [each.id, each.evidence, each.assessment, each.isUnseen]);
  const backfilled = updates.filter(({ isBackfill }) => isBackfill).map(({ id }) => id);
  await services.workspace.transaction().execute(async (db) => {
    await sql`
      update matches
      set evidence = value ->> 1, assessment = value ->> 2, raised = iif(value ->> 3, null, raised)
      from json_each(${JSON.stringify(rows)}) where matches.id = value ->> 0`.execute(db);
    const gained = await storeMachines(db, updates);
    for (const id of backfilled) gained.delete(id);
    await assumeReported(db, backfilled);
    await raiseMatches(
      db,
      updates.map(({ id }) => id),
      gained,
    );
  });
}

/** The statements that count against each key. A page that was seen leaves its address's match. */
async function standingStatements(
  intel: IntelView,
  keys: string[],
): Promise<Map<string, Statement[]>> {
  const named = visibleIndicators(intel).where(IS_MATCHABLE).where(underMatchKeys(keys));
  const statements = await readStatements(intel, named.orderBy('indicators.id'));
  const placed = statements
    .filter(({ status }) => status !== 'revoked')
    .map((statement) => ({ statement, under: matchKeysOf(statement) }));

  const pages = await foundMatches(intel.services.workspace)
    .select('key')
    .where('tenantId', '=', intel.tenantId)
    .where(
      oneOf(
        'key',
        placed.flatMap(({ under }) => under.slice(1)),
      ),
    )
    .execute();
  const seenPages = new Set(pages.map(({ key }) => key));
  const pairs = placed.flatMap(({ statement, under }) => {
    const page = under.filter((key) => seenPages.has(key));
    return (page.length > 0 ? page : under).map((key) => ({ key, statement }));
  });
  const groups = groupBy(pairs, ({ key }) => key);
  return new Map(Array.from(groups, ([key, group]) => [key, group.map((each) => each.statement)]));
}

/** Deletes the matches that no indicator names, unless a person decided them. Returns the rest. */
async function dropUnnamed(intel: IntelView, matches: StoredMatch[], watched: Set<string>) {
  const unnamed = matches.filter(({ key }) => !watched.has(key)).map(({ id }) => id);
  if (unnamed.length === 0) return matches;
  const dropped = await intel.services.workspace
    .deleteFrom('matches')
    .where(oneOf('id', unnamed))
    .where('decidedBy', 'is', null)
    .returning('id')
    .execute();
  return matches.filter((match) => !dropped.some(({ id }) => id === match.id));
}

/** Reads at once the standings of what these matches have seen so far, and others when asked. */
async function standingsOfMatches(intel: IntelView, matches: StoredMatch[]) {
  const load = (keys: Iterable<string>) => loadStandings(intel, Array.from(keys, claimOfKey));
  const seenIn = ({ evidence }: StoredMatch): string[] =>
    (JSON.parse(evidence ?? 'null') as Evidence | null)?.keys ?? [];
  const known = new Set(matches.flatMap((match) => [match.key, ...seenIn(match)]));
  const standingOf = await load(known);
  return async (keys: string[]) => (keys.every((key) => known.has(key)) ? standingOf : load(keys));
}

async function watchedAmong(intel: IntelView, keys: string[]): Promise<Set<string>> {
  return new Set(await matchKeysAmong(watchedIndicators(intel).where(underMatchKeys(keys))));
}

async function readEvents(intel: IntelView, keys: string[], { inEvents }: Review): Promise<void> {
  const unread = keys.filter((key) => !inEvents.has(key));
  if (unread.length === 0) return;
  const watched = await watchedAmong(intel, unread);
  const wanted = unread.filter((key) => watched.has(key));
  const matcher = await EventMatcher.of(intel, await keysInEvents(intel, wanted));
  await matcher.scan(inEvents);
}

async function reviewSome(intel: IntelView, matches: StoredMatch[], review: Review): Promise<void> {
  const keys = matches.map(({ key }) => key);
  const watched = await watchedAmong(intel, keys);
  const statementsOf = await standingStatements(intel, keys);
  const warningsOf = await findWarnings(intel, keys.map(textOfKey));
  const standingsFor = await standingsOfMatches(intel, matches);

  const updates: Update[] = [];
  let machinesHeld = 0;
  for (const match of await dropUnnamed(intel, matches, watched)) {
    const { id, key } = match;
    const statements = statementsOf.get(key) ?? [];
    const reach = reachOf(statements);
    const stored = JSON.parse(match.evidence ?? 'null') as Evidence | null;
    const earlier = !review.rereads(key) && stored?.reach === reach ? stored : null;
    // Only a change of reach is not foreseen by `reviewMatches`.
    if (!earlier && stored && !review.rereads(key)) await readEvents(intel, [key], review);
    const tally = earlier
      ? (review.arrivals.get(key)?.[reach] ?? new Tally(reach))
      : await readHistory(intel, key, reach, review.inEvents);
    const evidence = tally.toEvidence(earlier);
    const warnings = warningsOf.get(textOfKey(key)) ?? [];
    const standingOf = await standingsFor([key, ...evidence.keys]);
    const assessment = assess(key, evidence, statements, warnings, standingOf);

    const { machines } = tally;
    const update: Update = {
      id,
      machines,
      isWhole: !earlier,
      // Arrivals are collected only for watched keys, so the evidence of any other would go stale.
      evidence: watched.has(key) ? JSON.stringify(evidence) : null,
      assessment: assessment && JSON.stringify(assessment),
      isUnseen: evidence.keys.length === 0,
      isBackfill: !stored && match.assessment !== null && machines.size <= match.machineCount,
    };
    const isSame = update.evidence === match.evidence && update.assessment === match.assessment;
    if (isSame && earlier && machines.size === 0) continue;
    updates.push(update);
    machinesHeld += machines.size;
    if (machinesHeld < MACHINES_AT_ONCE) continue;
    await storeUpdates(intel, updates.splice(0));
    machinesHeld = 0;
  }
  await storeUpdates(intel, updates);
}

/** Brings the tenant's matches up to date. History is read only for a match that has no evidence. */
export async function reviewMatches(intel: IntelView, review: Review): Promise<void> {
  const all = intel.services.workspace.selectFrom('matches').where('tenantId', '=', intel.tenantId);
  const due = review.due === 'all' ? all : all.where(oneOf('key', review.due));
  const matches = await due.selectAll().execute();
  const unread = matches.filter(({ key, evidence }) => evidence === null || review.rereads(key));
  await readEvents(
    intel,
    unread.map(({ key }) => key),
    review,
  );

  // Pages come first, since the match of their address depends on theirs.
  const pages = matches.filter(({ key }) => isUrlKey(key));
  const others = matches.filter(({ key }) => !isUrlKey(key));
  for (const some of [pages, others].flatMap((each) => [...chunksOf(each, MATCHES_AT_ONCE)])) {
    await reviewSome(intel, some, review);
  }
}
