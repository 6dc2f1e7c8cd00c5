import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { RaiseReason, Surface } from './tables.ts';

export interface RaisedFinding extends Surface {
  /** Rises with time; pass the last one back as `afterId`. */
  id: number;
  reason: RaiseReason;
  at: number;
  assetName: string;
  assetUuid: string;
  title: string;
  cve: string | null;
  insight: number;
  score: number | null;
}

/** High-priority findings in the order in which they were raised, if they are still open. */
export function raisedFindings(
  db: WorkspaceDb,
  afterId: number,
  limit: number,
): Promise<RaisedFinding[]> {
  return db
    .selectFrom('raisedFindings as raised')
    .innerJoin('findings', (join) =>
      join
        .onRef('findings.assetId', '=', 'raised.assetId')
        .onRef('findings.subject', '=', 'raised.subject'),
    )
    .innerJoin('surfaceAssets as asset', 'asset.id', 'raised.assetId')
    .select(['raised.id', 'reason', 'at', 'asset.tenantId', 'asset.vendorId'])
    .select([
      'asset.name as assetName',
      'asset.uuid as assetUuid',
      'title',
      'cve',
      'insight',
      'score',
    ])
    .where('raised.id', '>', afterId)
    .where('status', '=', 'open')
    .orderBy('raised.id')
    .limit(limit)
    .execute();
}

/** The findings of the assets with these names, whatever their status. */
export function findingsOnAssets(db: WorkspaceDb, names: string[]) {
  return db
    .selectFrom('surfaceAssets as asset')
    .innerJoin('findings', 'findings.assetId', 'asset.id')
    .leftJoin('triage', (join) =>
      join
        .onRef('triage.tenantId', '=', 'asset.tenantId')
        .onRef('triage.vendorId', '=', 'asset.vendorId')
        .onRef('triage.asset', '=', 'asset.name')
        .onRef('triage.subject', '=', 'findings.subject'),
    )
    .select([
      'asset.tenantId',
      'asset.name as assetName',
      'title',
      'cve',
      'status',
      'findings.priority',
      'raisedAt',
      'triage.expiresAt as decidedUntil',
    ])
    .where(oneOf('asset.name', names))
    .execute();
}
