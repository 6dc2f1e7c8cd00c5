import type { SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { standingOf } from '#contract/terms/coverage.ts';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import type { NamedSurface } from '#server/modules/attack-surface/inventory.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { readCoverage } from './coverage.ts';

export function byPriority(count: (priority: Priority) => number): Record<Priority, number> {
  const [high = 0, medium = 0, low = 0] = PRIORITIES.map(count);
  return { high, medium, low };
}

export function sumOf<Item>(items: readonly Item[], count: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + count(item), 0);
}

/** What was found on each of a tenant's surfaces, and how much of each could be checked. */
export async function summarise(
  db: WorkspaceDb,
  surfaces: readonly NamedSurface[],
): Promise<SurfaceSummary[]> {
  const tenantId = surfaces[0]?.tenantId ?? 0;
  const vendorIds = surfaces.map(({ vendorId }) => vendorId);
  const ofSurfaces = oneOf('vendorId', vendorIds);
  const coverageOf = await readCoverage(db, tenantId, vendorIds);
  const found = await db
    .selectFrom('findingGroups')
    .select(({ fn }) => ['vendorId', 'key', fn.countAll<number>().as('assets')])
    .where((where) => where.and({ tenantId, kind: 'insight' }))
    .where(ofSurfaces)
    .groupBy(['vendorId', 'key'])
    .execute();
  const covered = await db
    .selectFrom('surfaceAssets')
    .select(({ fn }) => [
      'vendorId',
      'checks',
      fn.countAll<number>().as('assets'),
      fn.max('evidenceAt').as('evidenceAt'),
      fn.max('scannedAt').as('scannedAt'),
    ])
    .where('tenantId', '=', tenantId)
    .where(ofSurfaces)
    .groupBy(['vendorId', 'checks'])
    .execute();
  const observed = new Map(
    found.map(({ vendorId, key, assets }) => [`${vendorId} ${key}`, assets]),
  );
  const byVendor = groupBy(covered, ({ vendorId }) => vendorId);

  return surfaces.map(({ vendorId, name, tier, owner }) => {
    const groups = byVendor.get(vendorId) ?? [];
    const insights = catalogue.map(({ id, priority }) => ({
      id,
      priority,
      observations: observed.get(`${vendorId} ${id}`) ?? 0,
      checkedAssets: sumOf(groups, ({ checks, assets }) =>
        checks.split(',').includes(String(id)) ? assets : 0,
      ),
    }));
    const newest = (time: 'evidenceAt' | 'scannedAt'): string | null =>
      isoOrNull(Math.max(0, ...groups.map((group) => group[time] ?? 0)) || null);
    const summary = {
      id: vendorId,
      name,
      tier,
      owner,
      assets: sumOf(groups, ({ assets }) => assets),
      evidenceAt: newest('evidenceAt'),
      scannedAt: newest('scannedAt'),
      checks: {
        withData: insights.filter((each) => each.checkedAssets > 0).length,
        total: insights.length,
      },
      observations: byPriority((level) =>
        sumOf(insights, (each) => (each.priority === level ? each.observations : 0)),
      ),
      insights,
      coverage: coverageOf(vendorId),
    };
    return { ...summary, standing: standingOf(summary) };
  });
}

export async function summariseOne(
  db: WorkspaceDb,
  surface: NamedSurface,
): Promise<SurfaceSummary> {
  return (await summarise(db, [surface]))[0] as SurfaceSummary;
}
