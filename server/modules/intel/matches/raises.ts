import { sql } from 'kysely';
import type { MatchState, SightingWay } from '#contract/terms/intel.ts';
import { type Bit, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Assessment } from './assessment.ts';
import { type FoundMatch, foundMatches, parseMatch } from './matches.ts';

// To raise a match is to ask for an alert. Only this file decides when.

interface Standing {
  state: MatchState;
  rank: Assessment['rank'];
  raised: number | null;
  /** A machine that first came after the indicator had expired does not count. */
  hasUnreportedMachine: Bit;
}

/** A match alerts while it ranks high and it, or any of its machines, has not been reported. */
function outcomeOf(match: Standing, hasGainedMachine: boolean): 'raise' | 'mute' | 'reopen' | null {
  const isDue =
    match.rank === 'high' && (match.raised === null || match.hasUnreportedMachine === 1);
  if (match.state === 'dismissed') return isDue ? 'mute' : null;
  if (isDue) return 'raise';
  return hasGainedMachine && match.hasUnreportedMachine ? 'reopen' : null;
}

export async function lastRaise(db: WorkspaceDb): Promise<number> {
  return (await db.selectFrom('matchCounter').select('raised').executeTakeFirstOrThrow()).raised;
}

async function reportMachines(db: WorkspaceDb, matchId: number): Promise<number> {
  const counted = db.updateTable('matchCounter').set((row) => ({ raised: row('raised', '+', 1) }));
  const { raised } = await counted.returning('raised').executeTakeFirstOrThrow();
  await sql`
    update matchMachines indexed by machinesByRaise set raised = ${raised}
    where matchId = ${matchId} and raised is null`.execute(db);
  return raised;
}

/** Raises or reopens those of the changed matches that call for it. Call it in a transaction. */
export async function raiseMatches(
  db: WorkspaceDb,
  changed: readonly number[],
  gainedMachine: ReadonlySet<number>,
): Promise<void> {
  const matches = await foundMatches(db)
    .select(['id', 'state', 'raised', sql<Standing['rank']>`assessment ->> 'rank'`.as('rank')])
    .select(
      sql<Bit>`exists (select 1 from matchMachines indexed by machinesByRaise
        where matchId = matches.id and raised is null
          and coalesce(firstSeen <= assessment ->> 'validUntil', true))`.as('hasUnreportedMachine'),
    )
    .where(oneOf('id', changed))
    .execute();

  for (const match of matches) {
    const outcome = outcomeOf(match, gainedMachine.has(match.id));
    if (!outcome) continue;
    const raised = outcome === 'reopen' ? match.raised : await reportMachines(db, match.id);
    if (outcome === 'mute') continue;
    const reopened = { state: 'new' as const, foundAt: Date.now(), raised };
    await db.updateTable('matches').set(reopened).where('id', '=', match.id).execute();
  }
}

export interface RaisedMatch extends FoundMatch {
  raised: number;
  /** The machines that this raise reports: how many, what they did, and to which names or addresses. */
  reported: { machines: number; ways: SightingWay[]; peers: string[] };
}

/** The matches of all tenants whose latest raise came after a cursor. */
export async function raisedMatches(
  db: WorkspaceDb,
  after: number,
  limit: number,
): Promise<RaisedMatch[]> {
  const rows = await foundMatches(db)
    .selectAll()
    .select(
      sql<string>`(
        select json_object(
          'machines', count(*),
          'ways', json_group_array(distinct way),
          'peers', json_group_array(distinct peer))
        from matchMachines indexed by machinesByRaise
        where matchId = matches.id and raised = matches.raised)`.as('reported'),
    )
    .where('raised', '>', after)
    .orderBy('raised')
    .limit(limit)
    .execute();
  return rows.map((row) => ({
    ...parseMatch(row),
    raised: row.raised ?? 0,
    reported: JSON.parse(row.reported) as RaisedMatch['reported'],
  }));
}

/** Counts a match's machines as reported if the match is, with no alert. */
export async function assumeReported(db: WorkspaceDb, matchIds: readonly number[]): Promise<void> {
  const raised = db.selectFrom('matches').select('id').where('raised', 'is not', null);
  await db
    .updateTable('matchMachines')
    .set({ raised: 0 })
    .where('matchId', 'in', raised.where(oneOf('id', matchIds)))
    .where('raised', 'is', null)
    .execute();
}

/** For each of these matches that still stands, the raises that its machines were reported in. */
export async function standingRaises(
  db: WorkspaceDb,
  ids: number[],
): Promise<Map<number, number[]>> {
  const rows = await db
    .selectFrom('matches')
    .leftJoin('matchMachines', 'matchMachines.matchId', 'matches.id')
    .select(['matches.id', 'matchMachines.raised'])
    .distinct()
    .where(oneOf('matches.id', ids))
    .where('assessment', 'is not', null)
    .execute();
  const raises = new Map<number, number[]>();
  for (const { id, raised } of rows) raises.set(id, (raises.get(id) ?? []).concat(raised ?? []));
  return raises;
}

/** Takes a raise back if its match now ranks low, so that the match alerts if it rises again. */
export async function retractIfLow(
  db: WorkspaceDb,
  matchId: number,
  raise: number | null,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('matches')
    .set({ raised: null })
    .where('id', '=', matchId)
    .where(sql`assessment ->> 'rank'`, '=', 'low')
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return false;

  await db
    .updateTable('matchMachines')
    .set({ raised: null })
    .where('matchId', '=', matchId)
    .where('raised', '=', raise)
    .execute();
  return true;
}
