import { type Selectable, sql, type SqlBool } from 'kysely';
import type { Sighted } from '#contract/routes/intel/intel-fields.ts';
import type { Match } from '#contract/routes/intel/matches.ts';
import type { MatchState } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Cursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Assessment } from './assessment.ts';
import { ownSensors } from './sensors.ts';
import type { MatchTable } from './tables.ts';

export type StoredMatch = Selectable<MatchTable>;
export type FoundMatch = Omit<StoredMatch, 'finding'> & { finding: Assessment };

function foundMatches(db: WorkspaceDb) {
  return db.selectFrom('matches').where('finding', 'is not', null);
}

function parseMatch(row: StoredMatch): FoundMatch {
  return { ...row, finding: JSON.parse(row.finding ?? '') as Assessment };
}

function matchesOf({ services, tenantId }: IntelView) {
  return foundMatches(services.workspace).where('tenantId', '=', tenantId);
}

/** The match of each indicator that own sensors have seen, by the indicator's id. */
export async function matchesByIndicator(intel: IntelView): Promise<Map<number, FoundMatch>> {
  const matches = (await matchesOf(intel).selectAll().execute()).map(parseMatch);
  return new Map(matches.flatMap((match) => match.finding.indicatorIds.map((id) => [id, match])));
}

export function toSighted({ id, state, finding }: FoundMatch): Sighted {
  const { indicator, rank, machines, machineCount } = finding;
  const [firstSeen, lastSeen] = [toIsoTime(finding.firstSeen), toIsoTime(finding.lastSeen)];
  return { id, indicator, state, rank, machines, machineCount, firstSeen, lastSeen };
}

function toWireMatch(match: FoundMatch): Match {
  const { foundAt, decidedBy, decidedAt } = match;
  return {
    ...match.finding,
    ...toSighted(match),
    foundAt: toIsoTime(foundAt),
    decidedBy,
    decidedAt: decidedAt === null ? null : toIsoTime(decidedAt),
  };
}

/** The id of the last indicator that was looked for in a tenant's sightings. */
export function matchedIndicators({ tenantId }: IntelView): Cursor {
  return { name: 'matched-indicators', tenantId };
}

/** Until matching has reached every indicator, "none seen" would be a guess. */
export async function isMatchingBehind(intel: IntelView): Promise<boolean> {
  if (ownSensors(intel).ids.length === 0) return false;
  const unmatched = visibleIndicators(intel).where(
    'indicators.id',
    '>',
    await readCursor(intel.services.workspace, matchedIndicators(intel)),
  );
  return (await unmatched.select('indicators.id').limit(1).executeTakeFirst()) !== undefined;
}

const field = (name: keyof Assessment) => sql`finding ->> ${sql.lit(name)}`;

const SORTS = {
  rank: sql`${field('rank')} = 'high'`,
  lastSeen: field('lastSeen'),
  firstSeen: field('firstSeen'),
  foundAt: sql`foundAt`,
  machineCount: field('machineCount'),
  indicator: field('indicator'),
};

interface MatchListing {
  state?: MatchState;
  rank?: Assessment['rank'];
  article?: string;
  filter?: string;
  sort: keyof typeof SORTS;
  order: 'asc' | 'desc';
  page: number;
  size: number;
}

export async function listMatches(intel: IntelView, listing: MatchListing) {
  const { state, rank, article, filter, sort, order, page, size } = listing;
  let query = matchesOf(intel);
  if (rank) query = query.where(field('rank'), '=', rank);
  if (article) query = query.where(sql<SqlBool>`instr(${field('articles')}, ${`"${article}"`})`);
  if (filter) {
    const fields = (['indicator', 'seenAs', 'machines', 'articles'] as const).map(field);
    const text = sql`lower(concat_ws(' ', ${sql.join(fields)}))`;
    query = query.where(sql<SqlBool>`instr(${text}, ${refang(filter).toLowerCase()})`);
  }

  const states = { new: 0, acknowledged: 0, dismissed: 0 };
  const counts = query.select(['state', sql<number>`count(*)`.as('count')]).groupBy('state');
  for (const row of await counts.execute()) states[row.state] = row.count;

  const rows = await (state ? query.where('state', '=', state) : query)
    .selectAll()
    .orderBy(SORTS[sort], order)
    .orderBy(SORTS.lastSeen, 'desc')
    .orderBy('id')
    .limit(size)
    .offset(page * size)
    .execute();
  const total = state ? states[state] : states.new + states.acknowledged + states.dismissed;
  return { total, states, results: rows.map(parseMatch).map(toWireMatch) };
}

/** Returns how many changed. Another tenant's ids are as good as none. */
export function decideMatches(
  workspace: WorkspaceDb,
  actor: Actor,
  { ids, state }: { ids: number[]; state: MatchState },
): Promise<number> {
  return workspace.transaction().execute(async (db) => {
    const changed = await db
      .updateTable('matches')
      .set({ state, decidedBy: actor.username, decidedAt: Date.now() })
      .where('tenantId', '=', actor.tenantId)
      .where(oneOf('id', ids))
      .where('state', '!=', state)
      .returning('key')
      .execute();
    const [first] = changed;
    if (!first) return 0;
    const target =
      textOfKey(first.key) + (changed.length > 1 ? ` and ${changed.length - 1} more` : '');
    await audit(db, actor, { action: 'match.decide', target, detail: state });
    return changed.length;
  });
}

/** For alerts: the matches of all tenants that were found, or gained a machine, after a cursor. */
export async function raisedMatches(
  db: WorkspaceDb,
  after: number,
  limit: number,
): Promise<(FoundMatch & { raised: number })[]> {
  const query = foundMatches(db).selectAll().where('raised', '>', after);
  const rows = await query.orderBy('raised').limit(limit).execute();
  return rows.map((row) => ({ ...parseMatch(row), raised: row.raised ?? 0 }));
}
