import type { CveArticle, Exposure } from '#contract/routes/attack-surface/cves.ts';
import { isEnough } from '#contract/terms/coverage.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { NamedSurface } from '#server/modules/attack-surface/inventory.ts';
import type { NamedProduct } from '#server/modules/attack-surface/matching/match.ts';
import { identify, productKey } from '#server/modules/attack-surface/matching/products.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { readCoverage } from './coverage.ts';
import { readInternalExposure } from './internal-exposure.ts';
import { sumOf } from './summaries.ts';

const LISTED_INTERNAL = 200;

/** Those of the products that a row of stored software resolved to. */
function namesOf(software: string, named: readonly NamedProduct[]): NamedProduct[] {
  const keys = software.split(' ');
  return named.filter(({ vendor, product }) =>
    keys.includes(productKey(identify(vendor, product))),
  );
}

/** The values of `surfaceSoftware.product` that stand for any of these products. */
export async function softwareNamed(
  db: WorkspaceDb,
  tenantId: number,
  named: readonly NamedProduct[],
): Promise<string[]> {
  const wanted = new Set(named.map(({ vendor, product }) => productKey(identify(vendor, product))));
  const stored = await db
    .selectFrom('surfaceSoftware')
    .select('product')
    .distinct()
    .where('tenantId', '=', tenantId)
    .execute();
  return stored
    .map(({ product }) => product)
    .filter((product) => product.split(' ').some((key) => wanted.has(key)));
}

/** Whether a version that matches none of these ranges is known to be unaffected. */
function isComparable(named: readonly NamedProduct[]): boolean {
  return (
    named.some(({ ranges }) => ranges.length > 0) &&
    named.every(({ unreadable }) => unreadable.length === 0)
  );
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
      unreadable: [...new Set(group.flatMap(({ unreadable }) => unreadable))],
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
  const products = await softwareNamed(db, tenantId, named);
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
    .where(oneOf('product', products))
    .groupBy(['product', 'vendorId', 'versioned'])
    .execute();
  const coverageOf = await readCoverage(
    db,
    tenantId,
    surfaces.map(({ vendorId }) => vendorId),
  );
  const internalOf = await readInternalExposure(db, tenantId, cve, products);
  const hasRanges = named.some(({ ranges }) => ranges.length > 0);

  return surfaces.map(({ vendorId, name }) => {
    const found = findings.filter((row) => row.vendorId === vendorId);
    const open = found.filter(({ status }) => status === 'open');
    const running = software.filter((row) => row.vendorId === vendorId);
    const unknown = running.filter(({ versioned }) => !versioned);
    const coverage = coverageOf(vendorId);
    const internal = internalOf(vendorId);
    const inside = (wanted: Exposure['answer']) =>
      internal.filter(({ answer }) => answer === wanted);

    const grounds: [Exposure['answer'], { lastSeen: number }[]][] = [
      ['yes', [...open.filter(({ certainty }) => certainty === 'confirmed'), ...inside('yes')]],
      ['possibly', [...open, ...inside('possibly')]],
      ['set-aside', found],
      ['no-version-data', running.filter(({ product }) => !isComparable(namesOf(product, named)))],
      ['verify-version', [...unknown, ...inside('verify-version')]],
      [isEnough(coverage) ? 'no' : 'too-little-data', running],
    ];
    const [answer, rows] = grounds.find(([, each]) => each.length > 0) ?? [];
    const newest = rows?.reduce((time, { lastSeen }) => Math.max(time, lastSeen), 0);
    return {
      vendorID: vendorId,
      name,
      answer: answer ?? (hasRanges ? answerWithoutProduct(coverage) : 'no-version-data'),
      assetCount: sumOf(open, ({ assets }) => assets),
      unknownVersion: sumOf(unknown, ({ assets }) => assets),
      lastSeen: newest === undefined ? null : toIsoTime(newest),
      coverage,
      internal: { total: internal.length, results: internal.slice(0, LISTED_INTERNAL) },
    };
  });
}

function answerWithoutProduct(coverage: Exposure['coverage']): Exposure['answer'] {
  if (coverage.checked === 0) return 'not-checked';
  return isEnough(coverage) ? 'not-seen' : 'too-little-data';
}
