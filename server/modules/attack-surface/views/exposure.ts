import type { CveArticle, Exposure } from '#contract/routes/attack-surface/cves.ts';
import { OTHER_CVES_INSIGHT } from '#contract/terms/findings.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { NamedSurface } from '#server/modules/attack-surface/inventory.ts';
import type { NamedProduct } from '#server/modules/attack-surface/matching/match.ts';
import { identify, productKey } from '#server/modules/attack-surface/matching/products.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { sumOf } from './summaries.ts';

/** The keys under which these products may be recorded on assets, with a vendor or without. */
export function softwareKeys(named: readonly NamedProduct[]): string[] {
  return named.flatMap(({ vendor, product }) => {
    const identified = identify(vendor, product);
    return identified.known
      ? productKey(identified)
      : [productKey(identified), `:${identified.name}`];
  });
}

/** Each product once, under its usual name, with all the ranges that any record gives it. */
export function describeProducts(named: readonly NamedProduct[]): CveArticle['components'] {
  const groups = groupBy(named, ({ vendor, product }) => productKey(identify(vendor, product)));
  return [...groups.values()].map((group) => {
    const { vendor, name, known } = identify(group[0].vendor, group[0].product);
    return {
      name:
        known?.label ?? [vendor === name ? '' : vendor, name].join(' ').trim().replaceAll('_', ' '),
      ranges: [...new Set(group.flatMap(({ ranges }) => ranges))],
    };
  });
}

/** Answers, for each of a tenant's surfaces, whether it has a CVE. */
export async function exposureTo(
  db: WorkspaceDb,
  surfaces: readonly NamedSurface[],
  cve: string,
  named: readonly NamedProduct[],
): Promise<Exposure[]> {
  const tenantId = surfaces[0]?.tenantId ?? 0;
  const findings = await db
    .selectFrom('findings')
    .select(({ fn }) => [
      'vendorId',
      'status',
      'certainty',
      fn.countAll<number>().as('assets'),
      fn.max('lastSeen').as('lastSeen'),
    ])
    .where((where) => where.and({ tenantId, cve }))
    .where('status', 'in', ['open', 'dismissed', 'accepted', 'fixed'])
    .groupBy(['vendorId', 'status', 'certainty'])
    .execute();
  const software = await db
    .selectFrom('surfaceSoftware')
    .select(({ fn }) => [
      'vendorId',
      'product',
      'versioned',
      fn.countAll<number>().as('assets'),
      fn.max('lastSeen').as('lastSeen'),
    ])
    .where('tenantId', '=', tenantId)
    .where(oneOf('product', softwareKeys(named)))
    .groupBy(['product', 'vendorId', 'versioned'])
    .execute();
  const withVersions = await db
    .selectFrom('surfaceAssets')
    .select('vendorId')
    .distinct()
    .where('tenantId', '=', tenantId)
    .where(contains('checks', String(OTHER_CVES_INSIGHT)))
    .execute();
  const comparable = new Set(softwareKeys(named.filter(({ ranges }) => ranges.length > 0)));

  return surfaces.map(({ vendorId, name }) => {
    const found = findings.filter((row) => row.vendorId === vendorId);
    const open = found.filter(({ status }) => status === 'open');
    const running = software.filter((row) => row.vendorId === vendorId);
    const unknown = running.filter(({ versioned }) => !versioned);
    const grounds: [Exposure['answer'], { lastSeen: number }[]][] = [
      ['yes', open.filter(({ certainty }) => certainty === 'confirmed')],
      ['possibly', open],
      ['set-aside', found],
      ['no-version-data', running.filter(({ product }) => !comparable.has(product))],
      ['verify-version', unknown],
      ['no', running],
    ];
    const [answer, rows] = grounds.find(([, each]) => each.length > 0) ?? [];
    const absence = withVersions.some((row) => row.vendorId === vendorId)
      ? 'not-seen'
      : 'not-checked';
    return {
      vendorID: vendorId,
      name,
      answer: answer ?? (comparable.size > 0 ? absence : 'no-version-data'),
      assetCount: sumOf(open, ({ assets }) => assets),
      unknownVersion: sumOf(unknown, ({ assets }) => assets),
      lastSeen: rows ? toIsoTime(Math.max(...rows.map(({ lastSeen }) => lastSeen))) : null,
    };
  });
}
