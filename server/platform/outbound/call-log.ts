import type { CallOutcome, Party } from '#contract/terms/live.ts';
import { DAY_MS } from '#contract/time.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

const CALLS_JUDGED = 6;
const SEARCHED = ['service', 'destination', 'subject', 'reason', 'detail'];

/** The latest calls went to several parties, and none of them could be reached. */
export async function hasNoNetwork(db: WorkspaceDb, tenantId: number): Promise<boolean> {
  const calls = await db
    .selectFrom('outboundLog')
    .select(['destination', 'outcome'])
    .where('tenantId', '=', tenantId)
    .where('at', '>', Date.now() - DAY_MS)
    .where('party', 'in', ['provider', 'feed'])
    .where('outcome', 'not in', ['started', 'refused'])
    .orderBy('at', 'desc')
    .limit(CALLS_JUDGED)
    .execute();
  const areAllLost = calls.every(
    ({ outcome }) => outcome === 'unreachable' || outcome === 'timeout',
  );
  return areAllLost && new Set(calls.map(({ destination }) => destination)).size > 1;
}

interface CallFilter {
  party?: Party;
  outcome?: CallOutcome;
  filter?: string;
}

/** A query of the calls that were made or refused on a tenant's behalf. */
export function selectCalls(
  db: WorkspaceDb,
  tenantId: number,
  { party, outcome, filter }: CallFilter,
) {
  const calls = db
    .selectFrom('outboundLog')
    .selectAll()
    .where((where) => where.and({ tenantId, party, outcome }));
  if (!filter) return calls;
  return calls.where((where) => where.or(SEARCHED.map((column) => contains(column, filter))));
}
