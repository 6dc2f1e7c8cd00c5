import { readCrtShEntry } from '#server/importers/certificates/crtsh.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { type Provider, type ProviderCall, registeredDomain } from './provider.ts';
import { parseJson, requireList, requireOk } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';
import { askSlowService } from './slow-service.ts';

/** crt.sh stops at this many matches, and its JSON does not say so. */
const MOST_MATCHES = 10_000;

async function* search(
  { address, outbound }: ProviderCall,
  terms: Record<string, string>,
): AsyncIterable<JsonObject[]> {
  const query = new URLSearchParams({ ...terms, output: 'json', deduplicate: 'Y' });
  const reply = await askSlowService(outbound, { url: joinPath(address, `?${query}`) });
  const items = requireList(parseJson(requireOk(reply, { keyed: false }).body.toString()));
  yield items;
  const matches = items.reduce((sum, item) => sum + Number(item.result_count ?? 1), 0);
  if (matches >= MOST_MATCHES) {
    throw new ServiceFault('cut-short', 'It stops at 10,000 matches, so there may be more.');
  }
}

/** Names with a label that starts with the subject. crt.sh refuses a wildcard before a word. */
export const searchBrand: Provider['ask'] = (call) =>
  search(call, { q: `${call.subject.text}%`, exclude: 'expired' });

export const crtSh: Provider = {
  name: 'crt.sh',
  label: 'crt.sh',
  description: 'Certificates from the transparency logs, and so subdomains.',
  website: 'https://crt.sh/',
  address: 'https://crt.sh',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['certificates'],
  perMinute: 5,
  subjectOf: registeredDomain,
  ask: (call) => search(call, { q: `%.${call.subject.text}` }),
  reader: (sink) => (entry) => readCrtShEntry(sink, entry),
};
