import type { AssetDetails } from '#contract/routes/attack-surface/asset-record.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { StoredComponent } from '#server/modules/attack-surface/evaluation/assess.ts';
import {
  exactVersion,
  identifyReported,
} from '#server/modules/attack-surface/matching/products.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { cveScope, readCves } from './read.ts';

type Component = NonNullable<AssetDetails['webComponents']>[number];

/** As findings name it. */
function nameOf({ webComponentName, webComponentVersion }: Component): string {
  const product = identifyReported({
    label: webComponentName,
    version: webComponentVersion,
    cpe: null,
  });
  const version = exactVersion(product, webComponentVersion);
  return `${product.known?.label ?? webComponentName} ${version}`;
}

/** Fills in the `cves` of an asset's components from its findings, so that the two agree. */
export async function addComponentCves(
  services: Services,
  { tenantId, vendorId, key }: Asset,
  details: AssetDetails,
): Promise<void> {
  const components = [details, ...(details.services ?? [])].flatMap(
    ({ webComponents }) => webComponents ?? [],
  );
  if (components.length === 0) return;
  // By key, since a domain that is also a host holds the findings of both.
  const findings = await services.workspace
    .selectFrom('surfaceAssets as asset')
    .innerJoin('findings', 'findings.assetId', 'asset.id')
    .select(['cve', 'components'])
    .where('asset.tenantId', '=', tenantId)
    .where('asset.key', '=', key)
    .where('asset.vendorId', '=', vendorId)
    .orderBy('urgency', 'desc')
    .orderBy('cve')
    .execute();
  const links = findings.flatMap(({ cve, components: stored }) =>
    cve ? (JSON.parse(stored) as StoredComponent[]).map(([name]) => ({ name, cve })) : [],
  );
  if (links.length === 0) return;

  const ids = links.map(({ cve }) => cve);
  const known = await readCves(await cveScope(services, tenantId), ids);
  const byName = groupBy(links, ({ name }) => name);
  for (const component of components) {
    component.cves = (byName.get(nameOf(component)) ?? []).map(({ cve }) => ({
      name: cve,
      cvssScore: known.get(cve)?.cvss ?? null,
      cweID: known.get(cve)?.cwes[0] ?? '',
    }));
  }
}
