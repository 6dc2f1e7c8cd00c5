import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { readStatements } from '#server/modules/intel/indicators/statements.ts';
import { findWarnings } from '#server/modules/intel/indicators/warnings.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { assess, claimOfKey } from './assessment.ts';
import { type Arrivals, watchedIndicators } from './candidates.ts';
import { type Evidence, reachOf, readHistory, Tally } from './evidence.ts';
import { type SeenMachines, storeMachines } from './machines.ts';
import type { StoredMatch } from './matches.ts';
import { assumeReported, raiseMatches } from './raises.ts';

const MATCHES_AT_ONCE = 200;
/** Keeps each transaction short, since people's edits wait for it. */
const MACHINES_AT_ONCE = 10_000;

export interface Review {
  arrivals: Arrivals['tallies'];
  /** Intelligence has changed, so every match is assessed again, and not only those with arrivals. */
  coversAll: boolean;
  /** Sightings have gone, so the stored evidence cannot be added to. */
  rereads: boolean;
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

/** The statements that count against each key. */
async function standingStatements(intel: IntelView, keys: string[]) {
  const named = visibleIndicators(intel).where('checkable', '=', 1).where(oneOf('key', keys));
  const statements = await readStatements(intel, named.orderBy('indicators.id'));
  return groupBy(
    statements.filter(({ status }) => status !== 'revoked'),
    ({ key }) => key,
  );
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

async function reviewSome(intel: IntelView, matches: StoredMatch[], review: Review): Promise<void> {
  const keys = matches.map(({ key }) => key);
  const indicators = await watchedIndicators(intel).where(oneOf('key', keys)).distinct().execute();
  const watched = new Set(indicators.map(({ key }) => key));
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
    const earlier = !review.rereads && stored?.reach === reach ? stored : null;
    const tally = earlier
      ? (review.arrivals.get(key)?.[reach] ?? new Tally(reach))
      : await readHistory(intel, key, reach);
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
  const due = review.coversAll ? all : all.where(oneOf('key', [...review.arrivals.keys()]));
  for (const matches of chunksOf(await due.selectAll().execute(), MATCHES_AT_ONCE)) {
    await reviewSome(intel, matches, review);
  }
}
