import type { ServiceRecord, serviceRoutes } from '#contract/routes/lookup/services.ts';
import { toPlainTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { toRecords } from '#server/modules/certificates/handlers.ts';
import { presentedBy } from '#server/modules/certificates/presentations.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Handlers } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView, type TenantView } from '#server/store/sources/view.ts';
import { type Port, productsOf, readPorts, type Report } from './ports.ts';
import { keysOfHost } from './selections.ts';

type Described = Omit<ServiceRecord, 'count' | 'mostRecentSslCert'> & { port: Port };

const MOST_PRESENTATIONS = 200;

function seenOver(periods: readonly { firstSeen: number; lastSeen: number }[]): {
  firstSeen: string;
  lastSeen: string;
} {
  return {
    firstSeen: toPlainTime(Math.min(...periods.map(({ firstSeen }) => firstSeen))),
    lastSeen: toPlainTime(Math.max(...periods.map(({ lastSeen }) => lastSeen))),
  };
}

function bannersOf(reports: readonly Report[]): ServiceRecord['banners'] {
  return [...groupBy(reports, ({ body }) => body.banner)].flatMap(([banner, holding]) => {
    if (!banner) return [];
    return { banner, scanType: holding[0].body.tool, count: holding.length, ...seenOver(holding) };
  });
}

function describe(port: Port, view: TenantView): Described {
  const bodies = port.reports.map(({ body }) => body);
  const named =
    bodies.find(({ name, guessed }) => name && !guessed) ?? bodies.find(({ name }) => name);
  const products = productsOf(port).map((product) => ({ ...product, ...seenOver([product]) }));
  return {
    port,
    ...seenOver(port.reports),
    portNumber: port.number,
    protocol: port.protocol.toUpperCase(),
    status: port.state,
    lastScan: toPlainTime(port.lastScan),
    banners: bannersOf(port.reports),
    currentServices: products.filter(({ current }) => current),
    recentServices: products.filter(({ current }) => !current),
    address: keyText(port.key),
    hostnames: [...new Set(bodies.flatMap(({ hostname }) => hostname ?? []))],
    name: named?.name ?? null,
    guessed: named?.guessed ?? false,
    tls: bodies.some(({ tls }) => tls),
    title: bodies.find(({ title }) => title)?.title ?? null,
    source: view.namesOf(port.reports.map(({ source }) => source)),
  };
}

/** Adds what only the rows of the page need. */
async function complete(
  view: TenantView,
  services: readonly Described[],
): Promise<ServiceRecord[]> {
  const keys = [...new Set(services.map(({ port }) => port.key))];
  const { sightings, sources } = view;
  const size = MOST_PRESENTATIONS + services.length;
  const { presented, partial } = await presentedBy(view, keys, { size });
  const open = await sightings.list({ sources, kinds: ['service'], side: 'subject', keys });
  const counts = new Map(
    open.records.map((seen) => [
      `${seen.subject} ${seen.attribute} ${keyText(seen.value)}`,
      seen.count,
    ]),
  );

  const records: ServiceRecord[] = [];
  for (const { port, ...service } of services) {
    let latest = presented.find((seen) => seen.server === port.key && seen.port === port.number);
    if (!latest && partial) {
      // Busier ports have crowded this one out of the shared read.
      [latest] = (await presentedBy(view, [port.key], { size: 1, port: port.number })).presented;
    }
    const [mostRecentSslCert = null] = latest ? await toRecords(view, [latest.certificate]) : [];
    const count = counts.get(`${port.key} ${port.protocol} ${port.number}`) ?? 0;
    records.push({ ...service, count, mostRecentSslCert });
  }
  return records;
}

export const serviceHandlers: Handlers<typeof serviceRoutes> = {
  async 'GET /pt/v2/services'({ services, caller, input }) {
    const { query, status, start = -Infinity, end = Infinity } = input;
    const view = await openView(services, caller.tenantId);
    const { ports, partial } = await readPorts(view.sightings, view.sources, keysOfHost(query));
    const described = ports
      .filter(({ state }) => !status || state === status)
      .filter(({ reports }) =>
        reports.some((seen) => seen.lastSeen >= start && seen.firstSeen <= end),
      )
      .sort((a, b) => a.number - b.number || (a.key < b.key ? -1 : 1))
      .map((port) => describe(port, view));

    const { total, results } = pageInMemory(described, input, (service) => [
      `${service.portNumber}/${service.protocol}`,
      service.address,
      service.name,
      service.title,
      ...service.hostnames,
      ...service.currentServices.map(({ label, version }) => `${label} ${version ?? ''}`),
    ]);
    const records = await complete(view, results);
    return { success: true, totalRecords: total, results: records, partial };
  },
};
