import { readAddress } from '#contract/values/addresses.ts';
import { sendCertificate } from '#server/importers/certificates/send-certificate.ts';
import { tlsxCertificate } from '#server/importers/certificates/tlsx.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { readsJsonLog } from '#server/importers/json-log.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asObject, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { type Headers, headerValues, readHeaders } from '#server/records/banners.ts';
import { product } from '#server/records/products/products.ts';
import { addResolution } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { addPage, addPair, analysePage, readSite } from './page.ts';
import { fingerprintTrackers } from './trackers.ts';

function headersOf(result: JsonObject): Headers {
  const raw = asText(result.raw_header ?? result['response-header']);
  const headers = raw ? readHeaders(raw) : [];
  for (const [name, values] of raw ? [] : Object.entries(asObject(result.header))) {
    for (const value of asTexts(values)) headers.push([name.replaceAll('_', '-'), value]);
  }
  const summarised = {
    server: asText(result.webserver),
    location: asText(result.location),
  };
  for (const [name, value] of Object.entries(summarised)) {
    if (value && headerValues(headers, name).length === 0) headers.push([name, value]);
  }
  return headers;
}

/** Older versions put the address in `host`; newer ones the name, and the address in `host_ip`. */
function addressOf(result: JsonObject): string | null {
  const candidates = [result.host_ip, result.host, result.a, result.aaaa].flatMap(asTexts);
  return candidates.map(readAddress).find((address) => address !== null) ?? null;
}

function readResult(sink: Sink, result: JsonObject): void {
  if (result.failed === true) {
    sink.skip('the host did not answer');
    return;
  }
  const url = asText(result.url) ?? '';
  const named = readSite(url);
  if (!named) throw new Rejection(url ? `"${url.slice(0, 60)}" is not a URL` : 'url is missing');
  const time = requireTime(result.timestamp, 'timestamp');
  const site = { ...named, address: named.address ?? addressOf(result) };

  // After a redirect to another host was followed, the result describes that host's page.
  const finalUrl = asText(result.final_url ?? result['final-url']) ?? url;
  const landing = readSite(finalUrl) ?? site;
  const hasMoved = landing.host !== site.host;
  if (hasMoved) addPair(sink, { parent: site.host, cause: 'redirect', child: landing.host }, time);

  const html = asText(result.body);
  const page = analysePage({ url: finalUrl, headers: headersOf(result), html });
  page.title = asText(result.title) ?? page.title;
  for (const technology of asTexts(result.tech ?? result.technologies)) {
    const [name = '', version] = technology.split(':');
    page.products.push(product(name, { version }));
  }
  const jarm = asText(result.jarm_hash ?? result.jarm);
  page.trackers.push(...fingerprintTrackers({ favicon: asText(result.favicon), jarm }));

  addPage(sink, hasMoved ? landing : site, { ...page, tool: 'httpx' }, time);
  if (hasMoved) addPage(sink, site, { ...analysePage({ url, headers: [] }), tool: 'httpx' }, time);
  for (const address of new Set([site.address, result.a, result.aaaa].flatMap(asTexts))) {
    addResolution(sink, site.host, address, time);
  }
  if (result.tls) sendCertificate(sink, tlsxCertificate(asObject(result.tls)), { ...site, time });
}

export const httpx: LineImporter = {
  name: 'httpx',
  label: 'httpx',
  howTo: 'Run `httpx -json -tech-detect -tls-grab -include-response -o httpx.jsonl`.',
  source: { name: 'httpx', kind: 'scan' },
  detect: (head) =>
    headHasKeys(head, 'url', 'input') &&
    (headHasKeys(head, 'failed') || headHasKeys(head, 'scheme', 'method')),
  ...readsJsonLog((sink) => (result) => readResult(sink, result)),
};
