import { sql } from 'kysely';
import type { ComponentRow } from '#contract/routes/attack-surface/attack-surface.ts';
import type { UnknownVersion } from '#contract/routes/attack-surface/surfaces.ts';
import { toIsoTime } from '#contract/time.ts';
import { priorityOfUrgency } from '#server/modules/attack-surface/evaluation/assess.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import { contains, countRows, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { pageInMemory, type PageRequest } from '#server/platform/http/paging.ts';
import type { Paged } from './rows.ts';

const SEVERITIES = { high: 'HIGH', medium: 'MEDIUM', low: 'LOW' } as const;

export async function listComponents(
  db: WorkspaceDb,
  { tenantId, vendorId }: Surface,
  paging: PageRequest<'priorityScore' | 'count' | 'name'>,
): Promise<Paged<ComponentRow>> {
  const groups = await db
    .selectFrom('findingGroups')
    .select(({ fn }) => [
      'key',
      fn.countAll<number>().as('count'),
      fn.max('urgency').as('urgency'),
      fn.max('score').as('score'),
      fn.max('exploited').as('exploited'),
      fn.max('category').as('category'),
    ])
    .where((where) => where.and({ tenantId, vendorId, kind: 'component' }))
    .groupBy('key')
    .execute();
  const rows = groups.map(({ key, count, urgency, score, exploited, category }) => ({
    name: key,
    type: category ?? '',
    severity: SEVERITIES[priorityOfUrgency(urgency)],
    count,
    priorityScore: score ?? 0,
    knownExploited: exploited === 1,
  }));
  return pageInMemory(rows, paging, ({ name }) => [name]);
}

/** Software that was compared with no CVE, for want of its version or of a product to match. */
export type Unknown = 'version' | 'product';

function unchecked(db: WorkspaceDb, { tenantId, vendorId }: Surface, unknown: Unknown) {
  const software = db
    .selectFrom('surfaceSoftware as software')
    .where(sql<boolean>`software.tenantId = ${tenantId} and software.vendorId = ${vendorId}`);
  return unknown === 'product'
    ? software.where('resolved', '=', 0)
    : software.where('resolved', '=', 1).where('versioned', '=', 0);
}

export function countUnknown(db: WorkspaceDb, surface: Surface, unknown: Unknown): Promise<number> {
  return countRows(unchecked(db, surface, unknown));
}

const SORT_COLUMNS = { asset: 'name', product: 'label', lastSeen: 'lastSeen' } as const;

export async function listUnknown(
  db: WorkspaceDb,
  surface: Surface,
  unknown: Unknown,
  { page, size, sort, order, filter }: PageRequest<keyof typeof SORT_COLUMNS>,
  products?: string[],
): Promise<Paged<UnknownVersion>> {
  let query = unchecked(db, surface, unknown).innerJoin(
    'surfaceAssets as asset',
    'asset.id',
    'assetId',
  );
  if (products) query = query.where(oneOf('product', products));
  if (filter) {
    query = query.where((where) => where.or([contains('name', filter), contains('label', filter)]));
  }
  const rows = await query
    .select(['uuid', 'name', 'type', 'label', 'lastSeen'])
    .orderBy(SORT_COLUMNS[sort], order)
    .orderBy('assetId')
    .orderBy('product')
    .limit(size)
    .offset(page * size)
    .execute();
  const results = rows.map(({ label, lastSeen, ...asset }) => ({
    asset,
    product: label,
    lastSeen: toIsoTime(lastSeen),
  }));
  return { total: await countRows(query), results };
}
