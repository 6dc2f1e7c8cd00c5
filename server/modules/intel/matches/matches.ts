import { type Selectable, sql, type SqlBool } from 'kysely';
import type { Sighted } from '#contract/routes/intel/intel-fields.ts';
import type { Match } from '#contract/routes/intel/matches.ts';
import { type MatchState, MOST_MACHINES_NAMED } from '#contract/terms/intel.ts';
import { toDay, toIsoTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Assessment } from './assessment.ts';
import { addressesOf, hasMachineLike, machinesOf } from './machines.ts';
import type { MatchTable } from './tables.ts';

export type StoredMatch = Selectable<MatchTable>;
export type FoundMatch = Omit<StoredMatch, 'assessment'> & { assessment: Assessment };

export function foundMatches(db: WorkspaceDb) {
  return db.selectFrom('matches').where('assessment', 'is not', null);
}

export function parseMatch(row: StoredMatch): FoundMatch {
  return { ...row, assessment: JSON.parse(row.assessment ?? '') as Assessment };
}

function matchesOf({ services, tenantId }: IntelView) {
  return foundMatches(services.workspace).where('tenantId', '=', tenantId);
}

/** The match of each indicator that own sensors have seen, by the indicator's id. */
export async function matchesByIndicator(intel: IntelView): Promise<Map<number, FoundMatch>> {
  const matches = (await matchesOf(intel).selectAll().execute()).map(parseMatch);
  return new Map(
    matches.flatMap((match) => match.assessment.indicatorIds.map((id) => [id, match])),
  );
}

/** The ids of the indicators on which the tenant's matches rest. */
export async function matchedIndicatorIds(db: WorkspaceDb, tenantId: number): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select value as id from matches, json_each(assessment, '$.indicatorIds')
    where tenantId = ${tenantId}`.execute(db);
  return rows.map(({ id }) => id);
}

export interface Naming {
  allNames: boolean;
}

export async function toSighted(
  { services }: IntelView,
  match: FoundMatch,
  { allNames }: Naming,
): Promise<Sighted> {
  const { id, state, machineCount, assessment } = match;
  const { indicator, rank } = assessment;
  const [firstSeen, lastSeen] = [toIsoTime(assessment.firstSeen), toIsoTime(assessment.lastSeen)];
  const machines = await addressesOf(services.workspace, id);
  const named = allNames ? undefined : machines.slice(0, MOST_MACHINES_NAMED);
  const namedMachines = await machinesOf(services.workspace, [id], { among: named });
  return { id, indicator, state, rank, machines, namedMachines, machineCount, firstSeen, lastSeen };
}

export async function findMatch(intel: IntelView, id: number): Promise<FoundMatch> {
  const row = await matchesOf(intel).where('id', '=', id).selectAll().executeTakeFirst();
  if (!row) throw notFound(`Match ${id}`);
  return parseMatch(row);
}

export async function toWireMatch(
  intel: IntelView,
  match: FoundMatch,
  naming: Naming,
): Promise<Match> {
  const { foundAt, decidedBy, decidedAt } = match;
  const { validUntil = Infinity, context, ...assessment } = match.assessment;
  const expiry = validUntil <= Date.now() ? [`Indicator expired on ${toDay(validUntil)}`] : [];
  return {
    ...assessment,
    context: [...expiry, ...context],
    ...(await toSighted(intel, match, naming)),
    foundAt: toIsoTime(foundAt),
    decidedBy,
    decidedAt: decidedAt === null ? null : toIsoTime(decidedAt),
  };
}

const field = (name: keyof Assessment) => sql`assessment ->> ${sql.lit(name)}`;

const SORTS = {
  rank: sql`${field('rank')} = 'high'`,
  lastSeen: field('lastSeen'),
  firstSeen: field('firstSeen'),
  foundAt: sql`foundAt`,
  machineCount: sql`machineCount`,
  indicator: field('indicator'),
};

interface MatchListing extends Naming {
  state?: MatchState;
  rank?: Assessment['rank'];
  article?: string;
  machine?: { text: string };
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
  if (listing.machine) {
    query = query.where(sql<SqlBool>`exists (
      select 1 from matchMachines where matchId = matches.id and address = ${listing.machine.text})`);
  }
  if (filter) {
    const fields = (['indicator', 'seenAs', 'articles'] as const).map(field);
    const text = sql`lower(concat_ws(' ', ${sql.join(fields)}))`;
    const sought = refang(filter).toLowerCase();
    const ofMachine = hasMachineLike('matches.id', refang(filter));
    query = query.where(sql<SqlBool>`(instr(${text}, ${sought}) or ${ofMachine})`);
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
  const results = await Promise.all(
    rows.map((row) => toWireMatch(intel, parseMatch(row), listing)),
  );
  return { total, states, results };
}

/** False once its sightings or its indicators are gone, which takes it off the Matches page. */
export async function isListed(db: WorkspaceDb, id: number): Promise<boolean> {
  return (
    (await foundMatches(db).select('id').where('id', '=', id).executeTakeFirst()) !== undefined
  );
}
