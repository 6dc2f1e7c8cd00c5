import { sql, type SqlBool } from 'kysely';
import type { ReviewRow } from '#contract/routes/intel/standing.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { articlesOf, readStatements } from '#server/modules/intel/indicators/statements.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import {
  matchesByIndicator,
  type Naming,
  toSighted,
} from '#server/modules/intel/matches/matches.ts';
import { accusedHost } from '#server/records/innocent/innocence.ts';
import { addressKey, beneath, nameKey } from '#server/records/keys.ts';
import { sitesAndResolvers } from './innocent-hosts.ts';
import { loadStandings } from './standing.ts';

/** One range of the index for each site, so the cost does not grow with other indicators. */
async function namedAmongInnocent(intel: IntelView) {
  const { sites, resolvers } = await sitesAndResolvers(intel);
  const keys = sites.flatMap((site) => nameKey(site) ?? []);
  const addresses = JSON.stringify(resolvers.map(addressKey));
  const ranges = JSON.stringify(keys.map(beneath));
  const isBeneath = sql<SqlBool>`indicators.id in (
    select named.id from json_each(${ranges}) as site cross join indicators as named
    where named.key between site.value ->> 'from' and site.value ->> 'to' and named.checkable
    union all
    select named.id from json_each(${addresses}) as resolver cross join indicators as named
    where named.key = resolver.value)`;
  return readStatements(intel, visibleIndicators(intel).where(isBeneath));
}

/** The reported values that only a popular parent, or a list of open resolvers, keeps from counting. */
export async function awaitingReview(intel: IntelView, naming: Naming): Promise<ReviewRow[]> {
  const statements = await namedAmongInnocent(intel);
  const standingOf = await loadStandings(intel, statements);
  const matches = await matchesByIndicator(intel);
  const undecided = statements.filter((statement) => standingOf(statement).needsReview);
  const byHost = groupBy(undecided, (statement) => accusedHost(statement) ?? statement.value);

  const rows: ReviewRow[] = [];
  for (const [value, group] of byHost) {
    const match = group.map(({ id }) => matches.get(id)).find(Boolean);
    rows.push({
      value,
      why: standingOf(group[0]).discount?.why ?? '',
      note: group.find(({ note }) => note)?.note ?? '',
      articles: articlesOf(group),
      reportedAt: toIsoTime(Math.max(...group.map(({ reportedAt }) => reportedAt))),
      match: match ? await toSighted(intel, match, naming) : null,
    });
  }
  return rows;
}
