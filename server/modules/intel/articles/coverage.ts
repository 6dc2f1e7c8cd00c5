import { sql, type SqlBool } from 'kysely';
import type { Coverage } from '#contract/routes/intel/intel-fields.ts';
import type { IndicatorType } from '#contract/terms/intel.ts';
import { earliest, latest } from '#contract/time.ts';
import {
  heldByArticle,
  type Holding,
  IDENTITY,
  indicatorsIn,
} from '#server/modules/intel/indicators/indicator-lists.ts';
import { accusedCounts } from '#server/modules/intel/indicators/roles.ts';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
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

const sum = (tallies: Tally[]): number => tallies.reduce((all, { count }) => all + count, 0);

/** The indicators that own sensors have seen, with their articles. */
export async function seenIndicators(intel: IntelView, within?: Holding) {
  const matches = await matchesByIndicator(intel);
  const all = within ? indicatorsIn(intel, within) : visibleIndicators(intel);
  const rows = await all
    .select(['indicators.id', 'guid', IDENTITY.as('identity')])
    .where(oneOf('indicators.id', [...matches.keys()]))
    .execute();
  return rows.flatMap((row) => {
    const match = matches.get(row.id);
    return match ? { ...row, match } : [];
  });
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
  return {
    total: sum(tallies),
    seen: new Set(seen.map(({ identity }) => identity)).size,
    revoked,
    unchecked: tallies.filter(({ checkable }) => !checkable),
    machines,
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
