import { sql, type SqlBool } from 'kysely';
import type { Coverage } from '#contract/routes/intel/intel-fields.ts';
import type { IndicatorType } from '#contract/terms/intel.ts';
import { earliest, latest } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import {
  heldByArticle,
  type Holding,
  IDENTITY,
  indicatorsIn,
} from '#server/modules/intel/indicators/indicator-lists.ts';
import { accusedCounts } from '#server/modules/intel/indicators/roles.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { type IndicatorGroup, loadChecks, toGroups } from '#server/modules/intel/matches/checks.ts';
import { machinesOf } from '#server/modules/intel/matches/machines.ts';
import { matchesByIndicator } from '#server/modules/intel/matches/matches.ts';
import { isMatchingBehind } from '#server/modules/intel/matches/progress.ts';
import { describeSensors } from '#server/modules/intel/matches/sensors.ts';
import { belongsTo } from '#server/modules/intel/profiles/attribution.ts';
import type { MergedProfile } from '#server/modules/intel/profiles/merge-profiles.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { StoredArticle } from './articles.ts';

interface Tally {
  type: IndicatorType;
  checkable: number;
  count: number;
}

const sum = (tallies: { count: number }[]): number =>
  tallies.reduce((all, { count }) => all + count, 0);

/** The indicators that own sensors have seen, with their articles. */
export async function seenIndicators(intel: IntelView, within?: Holding) {
  const matches = await matchesByIndicator(intel);
  const all = within ? indicatorsIn(intel, within) : visibleIndicators(intel);
  const rows = await all
    .select(['indicators.id', 'guid', 'type', 'value', 'key', 'checkable', IDENTITY.as('identity')])
    .where(oneOf('indicators.id', [...matches.keys()]))
    .execute();
  return rows.flatMap((row) => {
    const match = matches.get(row.id);
    return match ? { ...row, match } : [];
  });
}

/** One that was seen all the same, as a certificate may be by its other hash, is not unchecked. */
async function describeChecks(
  intel: IntelView,
  groups: IndicatorGroup[],
  seen: Omit<IndicatorGroup, 'count'>[],
): Promise<Pick<Coverage, 'unchecked' | 'notes'>> {
  const checkOf = await loadChecks(intel);
  const unseen = [...groups, ...seen.map((each) => ({ ...each, count: -1 }))];
  const byNote = groupBy(unseen, (each) => checkOf(each).note);
  const unchecked = unseen.filter((each) => !checkOf(each).isChecked);
  return {
    unchecked: [...groupBy(unchecked, ({ type }) => type)]
      .map(([type, group]) => ({ type, count: sum(group) }))
      .filter(({ count }) => count > 0),
    notes: [...byNote].flatMap(([note, group]) => (note && sum(group) > 0 ? note : [])),
  };
}

async function describe(
  intel: IntelView,
  holding: Holding,
  tallies: Tally[],
  revoked: number,
): Promise<Coverage> {
  const seen = await seenIndicators(intel, holding);
  const matches = seen.map(({ match }) => match.assessment);
  const machines = await machinesOf(
    intel.services.workspace,
    seen.map(({ match }) => match.id),
  );
  const distinct = [...new Map(seen.map((each) => [each.identity, each])).values()];
  const groups = await toGroups(tallies, indicatorsIn(intel, holding));
  return {
    total: sum(tallies),
    seen: distinct.length,
    revoked,
    ...(await describeChecks(intel, groups, distinct)),
    machines: [...new Set(machines.map(({ address }) => address))],
    namedMachines: machines,
    machineCount: machines.length,
    firstSeen: isoOrNull(earliest(matches.map(({ firstSeen }) => firstSeen))),
    lastSeen: isoOrNull(latest(matches.map(({ lastSeen }) => lastSeen))),
    sensors: await describeSensors(intel),
    pending: await isMatchingBehind(intel),
  };
}

export async function articleCoverage(intel: IntelView, article: StoredArticle): Promise<Coverage> {
  const counts = intel.db
    .selectFrom(accusedCounts(intel))
    .selectAll()
    .where('article', '=', article.id);
  const tallies = await counts.execute();
  const { revoked } = await indicatorsIn(intel, heldByArticle(article.id))
    .select((row) => row.fn.countAll<number>().as('revoked'))
    .where(sql<SqlBool>`indicators.revoked = 1`)
    .executeTakeFirstOrThrow();
  return describe(
    intel,
    heldByArticle(article.id),
    tallies,
    article.revoked ? sum(tallies) : revoked,
  );
}

export function heldByProfile(profile: MergedProfile): Holding {
  const condition = sql<SqlBool>`${belongsTo(profile)}
    and not indicators.revoked and not articles.revoked`;
  return { condition, repeats: true };
}

export async function profileCoverage(intel: IntelView, profile: MergedProfile): Promise<Coverage> {
  const holding = heldByProfile(profile);
  const tallies = await indicatorsIn(intel, holding)
    .select(['type', 'checkable', sql<number>`count(distinct value)`.as('count')])
    .groupBy(['type', 'checkable'])
    .execute();
  return describe(intel, holding, tallies, 0);
}
