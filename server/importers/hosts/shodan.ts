import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asObject, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { productsInBanner, readHeaders } from '#server/records/banners.ts';
import { addNames } from '#server/records/known-names.ts';
import { type Product, product, productOfCpe } from '#server/records/products/products.ts';
import { addService, readProtocol, requireAddress, requirePort } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { addPageTraits, analysePage, siteUrl } from './page.ts';
import { fingerprintTrackers } from './trackers.ts';

/** Shodan's modules, where nmap has another word for the protocol. */
const SERVICE_NAMES = new Map([
  ['https', 'http'],
  ['dns', 'domain'],
  ['rdp', 'ms-wbt-server'],
  ['smb', 'microsoft-ds'],
  ['auto', null],
]);

function serviceName(banner: JsonObject): string | null {
  if (banner.http) return 'http';
  const [module = ''] = asText(asObject(banner['_shodan']).module)?.split('-') ?? [];
  return SERVICE_NAMES.has(module) ? (SERVICE_NAMES.get(module) ?? null) : module || null;
}

function namedProducts(banner: JsonObject): Product[] {
  const label = asText(banner.product);
  const components = Object.entries(asObject(asObject(banner.http).components));
  return [
    ...asTexts(banner.cpe23 ?? banner.cpe).flatMap((cpe) => productOfCpe(cpe) ?? []),
    ...(label ? [product(label, { version: asText(banner.version) })] : []),
    ...components.map(([name, details]) => {
      const { versions, categories } = asObject(details);
      return product(name, { version: asTexts(versions)[0], category: asTexts(categories)[0] });
    }),
  ];
}

/** Reads one banner: an element of a search's `matches` or of a host's `data`. */
export function readShodanBanner(sink: Sink, banner: JsonObject): void {
  const address = asText(banner.ip_str ?? banner.ipv6) ?? '';
  requireAddress(address);
  const port = requirePort(banner.port);
  const time = requireTime(banner.timestamp, 'timestamp');
  const http = asObject(banner.http);
  const ssl = asObject(banner.ssl);
  const text = asText(banner.data) ?? '';
  const hostname = asText(http.host);
  const host = hostname ?? address;

  const headers = banner.http ? readHeaders(text) : [];
  const page = analysePage({ url: siteUrl(host), headers, html: asText(http.html) });
  const favicon = asText(asObject(http.favicon).hash);
  page.trackers.push(...fingerprintTrackers({ favicon, jarm: asText(ssl.jarm) }));
  addPageTraits(sink, { host, address }, page, time);

  const service = {
    address,
    hostname,
    port,
    protocol: readProtocol(asText(banner.transport)) ?? 'tcp',
    name: serviceName(banner),
    tls: Boolean(banner.ssl),
    banner: text.trim(),
    title: asText(http.title),
    details: asText(banner.info),
    products: [...namedProducts(banner), ...productsInBanner(text), ...page.products],
    inferredCves: Array.isArray(banner.vulns)
      ? asTexts(banner.vulns)
      : Object.keys(asObject(banner.vulns)),
    tool: 'shodan',
  };
  addService(sink, service, time);
  addNames(sink, asTexts(banner.hostnames), time);

  const [leaf] = asTexts(ssl.chain);
  if (leaf) sendCertificate(sink, { encoded: leaf }, { address, host, port, time });
}

export const shodan: EntryImporter = {
  name: 'shodan',
  label: 'Shodan',
  howTo: 'Run `shodan download`, or save the API’s reply to a search or a host lookup.',
  source: { name: 'shodan', kind: 'scan' },
  reads: 'entries',
  // A first banner with a large page or icon can push its other keys out of sight.
  detect: (head) =>
    headHasKeys(head, '_shodan') ||
    headHasKeys(head, 'ip_str', 'port') ||
    headHasKeys(head, 'robots_hash'),
  entries(file, sink) {
    const wrapper = /"(matches|data)"\s*:\s*\[\s*\{/.exec(file.head.text);
    const firstBanner = file.head.text.search(/"(?:_shodan|robots_hash|transport)"/);
    const under = wrapper?.[1] && wrapper.index < firstBanner ? [wrapper[1]] : [];
    return jsonEntries(file, sink, (banner) => readShodanBanner(sink, banner), under);
  },
};
