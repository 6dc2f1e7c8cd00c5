// Rebuilds fixes, past and present, from the periods in which their findings were open.
import type { Priority } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import { dueAt } from '#server/modules/attack-surface/findings/groups.ts';
import { readTriage } from '#server/modules/attack-surface/findings/store.ts';
import type { FindingRow, Surface, SurfaceAsset } from '#server/modules/attack-surface/tables.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { throwIfCancelled } from '#server/platform/pool/cancellation.ts';

/** A stretch of time in which one finding counted. */
export interface Period extends Pick<
  FindingRow,
  'fix' | 'rank' | 'owner' | 'reach' | 'fixedIn' | 'safeFrom' | 'lastAffected'
> {
  priority: Priority;
  start: number;
  /** Infinity while it is open. */
  end: number;
  /** It ended with a dismissal or an acceptance, and not with a fix. */
  isSetAside: boolean;
  dueAt: number;
}

/** One task on one asset, from its first finding until none was left. */
export interface PastOrOpenFix {
  asset: Pick<SurfaceAsset, 'uuid' | 'name' | 'type'>;
  start: number;
  end: number;
  /** Highest rank first. */
  periods: Some<Period>;
}

const ASSETS_AT_ONCE = 500;

function joinOverlapping(asset: PastOrOpenFix['asset'], periods: Period[]): PastOrOpenFix[] {
  const fixes: PastOrOpenFix[] = [];
  for (const period of periods.sort((a, b) => a.start - b.start)) {
    const last = fixes.at(-1);
    // An upgrade that leaves other flaws in place of the old ones has not finished the task.
    if (last && period.start <= last.end) {
      last.end = Math.max(last.end, period.end);
      last.periods.push(period);
    } else {
      fixes.push({ asset, start: period.start, end: period.end, periods: [period] });
    }
  }
  for (const fix of fixes) fix.periods.sort((a, b) => b.rank - a.rank);
  return fixes;
}

async function readFixes(db: WorkspaceDb, assets: SurfaceAsset[], until: number) {
  const ids = assets.map(({ id }) => id);
  const rows = await db
    .selectFrom('findingPeriods as period')
    .innerJoin('findings', 'findings.id', 'period.findingId')
    .select(['period.assetId', 'period.openedAt', 'period.fixedAt', 'isCurrent', 'subject'])
    .select(['status', 'priority', 'raisedAt', 'daysToFix', 'fix', 'rank', 'owner', 'reach'])
    .select(['fixedIn', 'safeFrom', 'lastAffected'])
    .where('period.assetId', 'in', ids)
    .execute();
  const triageOf = await readTriage(db, assets);
  const rowsOf = groupBy(rows, ({ assetId }) => assetId);

  return assets.flatMap((asset) => {
    const periods = (rowsOf.get(asset.id) ?? []).map((row): Period => {
      const { openedAt, fixedAt, status, isCurrent, raisedAt, daysToFix } = row;
      const isSetAside = isCurrent === 1 && (status === 'dismissed' || status === 'accepted');
      const end = (isSetAside ? triageOf(asset, row.subject)?.decidedAt : fixedAt) ?? Infinity;
      // Scans that were imported afterwards would otherwise make every past fix look on time.
      const wasKnown = isCurrent === 1 && raisedAt <= Math.min(end, until);
      const due = wasKnown ? dueAt(row) : openedAt + daysToFix * DAY_MS;
      // A sensor's clock may run ahead, and what Spoor has raised is open by then.
      const start = isCurrent ? Math.min(openedAt, raisedAt) : openedAt;
      return Object.assign(row, { start, end, isSetAside, dueAt: due });
    });
    const tasks = groupBy(periods, ({ fix }) => fix).values();
    return [...tasks].flatMap((ofTask) => joinOverlapping(asset, ofTask));
  });
}

/** Every fix of a surface, some assets at a time, with its due date as it stood at `until`. */
export async function* fixHistory(
  db: WorkspaceDb,
  { tenantId, vendorId }: Surface,
  until: number,
): AsyncIterable<PastOrOpenFix[]> {
  const ids = await db
    .selectFrom('findings')
    .select('assetId')
    .distinct()
    .where((where) => where.and({ tenantId, vendorId }))
    .execute();

  for (const some of chunksOf(
    ids.map(({ assetId }) => assetId),
    ASSETS_AT_ONCE,
  )) {
    throwIfCancelled();
    const assets = await db
      .selectFrom('surfaceAssets')
      .select(['id', 'tenantId', 'vendorId', 'uuid', 'type', 'name', 'key'])
      .where(oneOf('id', some))
      .execute();
    yield await readFixes(db, assets, until);
  }
}
