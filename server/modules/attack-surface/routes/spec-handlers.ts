import type { attackSurfaceRoutes } from '#contract/routes/attack-surface/attack-surface.ts';
import { cveScope, readCves } from '#server/modules/attack-surface/cves/read.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import {
  findSurface,
  type NamedSurface,
  vendorSurfaces,
} from '#server/modules/attack-surface/inventory.ts';
import { listFindings } from '#server/modules/attack-surface/views/findings.ts';
import { listGroups } from '#server/modules/attack-surface/views/groups.ts';
import { listOpenCves, toCwes } from '#server/modules/attack-surface/views/open-cves.ts';
import { listComponents } from '#server/modules/attack-surface/views/software.ts';
import { summarise, summariseOne } from '#server/modules/attack-surface/views/summaries.ts';
import { notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import {
  chosenOrder,
  linksOf,
  pageLinks,
  segmentOf,
  toObservedAsset,
  toPriorityRecord,
  toSurfaceRecord,
} from './serialise.ts';

type Routes = typeof attackSurfaceRoutes;
/** Each of the organization's own routes has a twin for vendors, which adds `vendor`. */
type OwnCall<Path extends string> = Call<Parsed<`GET /pt/v2/attack-surface${Path}` & keyof Routes>>;

function surfaceOf({ services, caller, input }: Call<object>): Promise<NamedSurface> {
  return findSurface(
    services.workspace,
    caller,
    'vendor' in input ? Number(input.vendor) : undefined,
  );
}

async function surfaceRecord(call: Call<object>) {
  const { workspace, config } = call.services;
  return toSurfaceRecord(config.baseUrl, await summariseOne(workspace, await surfaceOf(call)));
}

async function priorityRecord(call: OwnCall<'/priority/:level'>) {
  const { workspace, config } = call.services;
  const summary = await summariseOne(workspace, await surfaceOf(call));
  return toPriorityRecord(config.baseUrl, summary, call.input.level);
}

async function insightAssets(call: OwnCall<'/insight/:insight'>) {
  const { services, input } = call;
  const surface = await surfaceOf(call);
  if (!catalogue.some(({ id }) => id === input.insight)) throw notFound(`Insight ${input.insight}`);
  const sort = input.sort === 'name' ? 'asset' : input.sort;
  const filters = { ...input, sort, kind: 'insight', key: String(input.insight) } as const;
  const { total, results } = await listGroups(services.workspace, surface, filters);
  const url = `${linksOf(services.config.baseUrl, surface.vendorId).surface}/insight/${input.insight}`;
  const kept = { ...segmentOf(input.insight), ...chosenOrder(input, 'name asc') };
  return { ...pageLinks(url, total, input, kept), assets: results.map(toObservedAsset) };
}

async function components(call: OwnCall<'/vuln-intel/components'>) {
  const { services, input } = call;
  const surface = await surfaceOf(call);
  const { total, results } = await listComponents(services.workspace, surface, input);
  const url = `${linksOf(services.config.baseUrl, surface.vendorId).vulnerabilities}/components`;
  const links = pageLinks(url, total, input, chosenOrder(input, 'priorityScore desc'));
  return { ...links, vulnerableComponents: results };
}

async function cves(call: OwnCall<'/vuln-intel/cves'>) {
  const { services, input } = call;
  const { baseUrl } = services.config;
  const surface = await surfaceOf(call);
  const scope = await cveScope(services, surface.tenantId);
  const { total, results } = await listOpenCves(services.workspace, scope, surface, input);
  const { knownExploited, certainty } = input;
  const kept = { knownExploited, certainty, ...chosenOrder(input, 'priorityScore desc') };
  return {
    ...pageLinks(`${linksOf(baseUrl, surface.vendorId).vulnerabilities}/cves`, total, input, kept),
    cves: results.map((row) => ({ ...row, cveLink: `${baseUrl}/pt/v2/vuln-intel/${row.cveId}` })),
  };
}

async function cveAssets(call: OwnCall<'/vuln-intel/cves/:cve/observations'>) {
  const { services, input } = call;
  const cveId = input.cve.text;
  const surface = await surfaceOf(call);
  const sort = input.sort === 'name' ? 'asset' : input.sort;
  const { total, results } = await listFindings(services.workspace, surface, { ...input, sort });
  const stored = await readCves(await cveScope(services, surface.tenantId), [cveId]);
  const url = `${linksOf(services.config.baseUrl, surface.vendorId).vulnerabilities}/cves/${cveId}/observations`;
  return {
    ...pageLinks(url, total, input, chosenOrder(input, 'name asc')),
    assets: results.map(toObservedAsset),
    cveId,
    cwes: toCwes(stored.get(cveId)),
  };
}

export const specHandlers: Handlers<Routes> = {
  // Here the record's id is the tenant's, since clients take 0 for "none".
  'GET /pt/v2/attack-surface': async (call) => ({
    ...(await surfaceRecord(call)),
    id: call.caller.tenantId,
  }),
  'GET /pt/v2/attack-surface/third-party/:vendor': surfaceRecord,
  'GET /pt/v2/attack-surface/priority/:level': priorityRecord,
  'GET /pt/v2/attack-surface/third-party/:vendor/priority/:level': priorityRecord,
  'GET /pt/v2/attack-surface/insight/:insight': insightAssets,
  'GET /pt/v2/attack-surface/third-party/:vendor/insight/:insight': insightAssets,
  'GET /pt/v2/attack-surface/vuln-intel/components': components,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/components': components,
  'GET /pt/v2/attack-surface/vuln-intel/cves': cves,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves': cves,
  'GET /pt/v2/attack-surface/vuln-intel/cves/:cve/observations': cveAssets,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves/:cve/observations': cveAssets,

  async 'GET /pt/v2/attack-surface/third-party'({
    input,
    caller,
    services: { workspace, config },
  }) {
    const all = await vendorSurfaces(workspace, caller.tenantId);
    const { total, results } = pageInMemory(all, input, ({ name }) => [name]);
    const summaries = await summarise(workspace, results);
    const url = `${config.baseUrl}/pt/v2/attack-surface/third-party`;
    return {
      ...pageLinks(url, total, input, chosenOrder(input, 'name asc')),
      vendors: summaries.map((summary) => toSurfaceRecord(config.baseUrl, summary)),
    };
  },
};
