// Which indicators own logs could have shown.
import { sql } from 'kysely';
import type { IndicatorType } from '#contract/terms/intel.ts';
import type { IndicatorQuery, Statement } from '#server/modules/intel/indicators/statements.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import {
  type KindCoverage,
  kindOfUrl,
  loadLogCoverage,
  type ValueKind,
} from '#server/modules/lookup/log-coverage.ts';
import { accusedHost } from '#server/records/innocent/innocence.ts';
import { ownSensors } from './sensors.ts';

type Indicator = Pick<Statement, 'type' | 'value' | 'key'> & { checkable: boolean | number };

/** Stands for `count` indicators that the same logs could show. */
export type IndicatorGroup = Indicator & { count: number };

export type CheckOf = (indicator: Indicator) => KindCoverage;

const PUBLIC_SUFFIX: KindCoverage = {
  isChecked: false,
  note: 'A public suffix is too wide to look for.',
};

function kindOf({ type, value, key }: Indicator): ValueKind {
  if (type !== 'url') return type;
  if (accusedHost({ type, value }) === null) return kindOfUrl(value);
  return key.startsWith('n') ? 'domain' : 'ip';
}

export async function loadChecks(intel: IntelView): Promise<CheckOf> {
  const coverageOf = await loadLogCoverage(intel.services.sightings, ownSensors(intel));
  return (indicator) =>
    indicator.type === 'domain' && !indicator.checkable
      ? PUBLIC_SUFFIX
      : coverageOf(kindOf(indicator));
}

/** Parts counts by type into groups. Only URLs have to be read for that. */
export async function toGroups(
  counts: readonly { type: IndicatorType; checkable: number; count: number }[],
  indicators: IndicatorQuery,
): Promise<IndicatorGroup[]> {
  const others = counts.filter(({ type }) => type !== 'url');
  const groups = others.map((each): IndicatorGroup => ({ ...each, key: '', value: '' }));
  if (others.length === counts.length) return groups;

  const afterScheme = sql`substr(value, instr(value, '//') + 2)`;
  const pathStart = sql`substr(${afterScheme}, instr(${afterScheme}, '/') + 1, 1)`;
  const urls = await indicators
    .where('type', '=', 'url')
    .select(['type', 'value', 'key', 'checkable', sql<number>`count(distinct value)`.as('count')])
    .groupBy([
      sql`value like 'https:%'`,
      sql`value like '%?%'`,
      sql`key like 'n%'`,
      sql`case ${pathStart} when '' then 0 when '#' then 1 else 2 end`,
    ])
    .execute();
  return [...groups, ...urls];
}
