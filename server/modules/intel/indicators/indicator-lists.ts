import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { IndicatorRow } from '#contract/routes/intel/intel-fields.ts';
import { type IndicatorType, strictestTlp, type ValueRole } from '#contract/terms/intel.ts';
import { earliest, latest } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { type IntelView, isAccused, visibleValues } from '#server/modules/intel/intel-view.ts';
import { loadChecks } from '#server/modules/intel/matches/checks.ts';
import { IS_MATCHABLE } from '#server/modules/intel/matches/match-keys.ts';
import {
  matchesByIndicator,
  type Naming,
  toSighted,
} from '#server/modules/intel/matches/matches.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import {
  articlesOf,
  dateOf,
  type IndicatorQuery,
  readStatements,
  type Statement,
} from './statements.ts';
import { findWarnings } from './warnings.ts';

/** The indicators of an article or of a profile. A profile's may repeat, once for each article. */
export interface Holding {
  condition: RawBuilder<SqlBool>;
  repeats: boolean;
}

export const FIRST_KNOWN = sql<number>`coalesce(firstSeen, published, importedAt)`;
export const IDENTITY = sql<string>`type || ' ' || value`;

export function heldByArticle(id: number): Holding {
  return { condition: sql`indicators.article = ${id}`, repeats: false };
}

/** Indicators and context. */
export function valuesIn(intel: IntelView, { condition }: Holding): IndicatorQuery {
  return visibleValues(intel).where(condition);
}

export function indicatorsIn(intel: IntelView, holding: Holding): IndicatorQuery {
  return valuesIn(intel, holding).where(isAccused(intel));
}

export async function countIndicators(query: IndicatorQuery, repeats: boolean): Promise<number> {
  const count = repeats ? sql<number>`count(distinct ${IDENTITY})` : sql<number>`count(*)`;
  return (await query.select(count.as('count')).executeTakeFirstOrThrow()).count;
}

/** A page of indicators, each with all the statements of it that the query holds. */
export async function pageOfIndicators(
  intel: IntelView,
  query: IndicatorQuery,
  paging: { repeats: boolean; by: RawBuilder<unknown>; page: number; size: number },
): Promise<[Statement, ...Statement[]][]> {
  const { repeats, by, page, size } = paging;
  const rows = repeats
    ? query
        .select(sql<string>`json_group_array(indicators.id)`.as('ids'))
        .groupBy(['value', 'type'])
    : query.select(sql<string>`json_array(indicators.id)`.as('ids'));
  const shown = await rows
    .orderBy(by)
    .orderBy('indicators.id')
    .limit(size)
    .offset(page * size)
    .execute();

  const ids = shown.flatMap((row) => JSON.parse(row.ids) as number[]);
  const place = new Map(ids.map((id, index) => [id, index]));
  const statements = await readStatements(
    intel,
    visibleValues(intel).where(oneOf('indicators.id', ids)),
  );
  statements.sort((a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0));
  return [...groupBy(statements, ({ type, value }) => `${type} ${value}`).values()];
}

interface IndicatorListing extends Naming {
  types?: IndicatorType[];
  role?: ValueRole;
  source?: string;
  seen?: boolean;
  start?: number;
  end?: number;
  filter?: string;
  sort: 'seen' | 'value' | 'type' | 'firstSeen' | 'lastSeen';
  order: 'asc' | 'desc';
  page: number;
  size: number;
}

function narrow(intel: IntelView, all: IndicatorQuery, listing: IndicatorListing): IndicatorQuery {
  const { types, role, source, start, end, filter } = listing;
  let query = all;
  if (types?.length) query = query.where('type', 'in', types);
  if (role) query = query.where(isAccused(intel), '=', sql.lit(role === 'indicator'));
  if (source) query = query.where(oneOf('source', intel.sources.named([source]).ids));
  if (start !== undefined) query = query.where(FIRST_KNOWN, '>=', start);
  if (end !== undefined) query = query.where(FIRST_KNOWN, '<=', end);
  if (!filter) return query;
  return query.where((where) =>
    where.or([contains('value', refang(filter)), contains('note', filter)]),
  );
}

/** When own sensors last saw an indicator, or null. Matches are in another database. */
function lastSeenHere(
  matches: Awaited<ReturnType<typeof matchesByIndicator>>,
): RawBuilder<number | null> {
  const times = Object.fromEntries(
    [...matches].map(([id, { assessment }]) => [id, assessment.lastSeen]),
  );
  // SQLite indexes a materialized table, and would otherwise scan the JSON for each row.
  return sql`(
    with seen as materialized (
      select cast(key as integer) as seenId, atom as seenAt from json_each(${JSON.stringify(times)})
    )
    select seenAt from seen where seenId = indicators.id)`;
}

export async function listIndicators(
  intel: IntelView,
  holding: Holding,
  listing: IndicatorListing,
): Promise<{ total: number; results: IndicatorRow[] }> {
  const { repeats } = holding;
  const matches = await matchesByIndicator(intel);
  const isSeen = oneOf('indicators.id', [...matches.keys()]);
  const narrowed = narrow(intel, valuesIn(intel, holding), listing);
  const query = listing.seen ? narrowed.where(isSeen) : narrowed;

  const field = {
    // Of the unseen, those that a log could have shown come first, and context comes last.
    seen: sql`coalesce(${lastSeenHere(matches)}, 2 * ${isAccused(intel)} + ${IS_MATCHABLE})`,
    value: sql`value`,
    type: sql`type`,
    firstSeen: sql`coalesce(firstSeen, published)`,
    lastSeen: sql`lastSeen`,
  }[listing.sort];
  const ofGroup = (each: RawBuilder<unknown>): RawBuilder<unknown> =>
    repeats ? sql`max(${each})` : each;
  const ordered = sql`${ofGroup(field)} ${sql.raw(listing.order)}`;
  // In either order, those with a date come before those without.
  const by = listing.sort === 'seen' ? sql`${ofGroup(isSeen)} desc, ${ordered}` : ordered;
  const groups = await pageOfIndicators(intel, query, { ...listing, repeats, by });
  const warnings = await findWarnings(
    intel,
    groups.map(([{ value }]) => value),
  );

  const standingOf = await loadStandings(intel, groups.flat());
  const checkOf = await loadChecks(intel);

  const results = groups.map(async (group): Promise<IndicatorRow> => {
    const standing =
      group.find((each) => !standingOf(each).discount) ??
      group.find(({ status }) => status === 'current') ??
      group[0];
    const match = group.map(({ id }) => matches.get(id)).find(Boolean);
    const check = match ? { isChecked: true, note: null } : checkOf(standing);
    return {
      ...standing,
      checkable: check.isChecked,
      checkNote: check.note,
      discount: standingOf(standing).discount,
      note: [...new Set(group.map(({ note }) => note))].filter(Boolean).join('; '),
      tags: [...new Set(group.flatMap(({ tags }) => tags))],
      tlp: strictestTlp(group.map(({ tlp }) => tlp)),
      firstSeen: isoOrNull(earliest(group.map(dateOf))),
      lastSeen: isoOrNull(latest(group.map(({ lastSeen }) => lastSeen))),
      validUntil: isoOrNull(standing.validUntil),
      sources: [...new Set(group.map(({ source }) => source))],
      articles: articlesOf(group),
      warnings: warnings.get(standing.value)?.map(({ name }) => name) ?? [],
      match: match ? await toSighted(intel, match, listing) : null,
    };
  });
  return { total: await countIndicators(query, repeats), results: await Promise.all(results) };
}
