import {
  AGEING_KINDS,
  type AgeingKind,
  DEFAULT_PERIODS,
  type IndicatorType,
} from '#contract/terms/intel.ts';
import { DAY_MS } from '#contract/time.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { Source } from '#server/store/sources/sources.ts';

/** In days, where 0 is never. A kind that is left out takes the more general setting. */
export type Periods = Partial<Record<AgeingKind, number>>;

/** By the source's id. Null stands for all sources. */
export type ChosenPeriods = Map<number | null, Periods>;

function kindOf(type: IndicatorType): AgeingKind {
  if (type === 'ip') return 'address';
  if (type === 'url') return 'url';
  if (type === 'domain' || type === 'asn' || type.endsWith('email')) return 'domain';
  return 'hash';
}

export async function chosenPeriods({ services, tenantId }: IntelView): Promise<ChosenPeriods> {
  const rows = await services.workspace
    .selectFrom('ageingPeriods')
    .select(['source', 'periods'])
    .where('tenantId', '=', tenantId)
    .execute();
  return new Map(rows.map(({ source, periods }) => [source, JSON.parse(periods) as Periods]));
}

/** In milliseconds, or Infinity for what never fades. */
export function periodOf(
  chosen: ChosenPeriods,
  type: IndicatorType,
  source: number | null,
): number {
  const kind = kindOf(type);
  const days = chosen.get(source)?.[kind] ?? chosen.get(null)?.[kind] ?? DEFAULT_PERIODS[kind];
  return days === 0 ? Infinity : days * DAY_MS;
}

/** 1 for the first half of the period, then falling evenly to 0 at its end. */
export function weightAtAge(age: number, period: number): number {
  return Math.max(0, Math.min(1, 2 * (1 - age / period)));
}

/** Replaces the periods of one source, or with null those of all sources. */
export function choosePeriods(
  workspace: WorkspaceDb,
  actor: Actor,
  source: Source | null,
  periods: Periods,
): Promise<void> {
  const row = { tenantId: actor.tenantId, source: source?.id ?? null };
  const given = AGEING_KINDS.filter((kind) => periods[kind] !== undefined);
  return workspace.transaction().execute(async (db) => {
    await db
      .deleteFrom('ageingPeriods')
      .where('tenantId', '=', row.tenantId)
      .where('source', 'is', row.source)
      .execute();
    if (given.length > 0) {
      const stored = { ...row, periods: JSON.stringify(periods) };
      await db.insertInto('ageingPeriods').values(stored).execute();
    }
    const detail = given.map((kind) => `${kind}: ${periods[kind] || 'never'}`).join(', ');
    const target = source?.name ?? 'All sources';
    await audit(db, actor, { action: 'intel.ageing', target, detail: detail || 'defaults' });
    await requestCatchUp(db);
  });
}
