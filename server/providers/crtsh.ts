import { readCrtShEntry } from '#server/importers/certificates/crtsh.ts';
import { type Provider, registeredDomain } from './provider.ts';
import { parseJson, requireList, requireOk } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';
import { askSlowService } from './slow-service.ts';

/** crt.sh stops at this many matches, and its JSON does not say so. */
const MOST_MATCHES = 10_000;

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

  async *ask({ subject, address, outbound }) {
    const query = new URLSearchParams({ q: `%.${subject.text}`, output: 'json', deduplicate: 'Y' });
    const reply = await askSlowService(outbound, { url: joinPath(address, `?${query}`) });
    const items = requireList(parseJson(requireOk(reply, { keyed: false }).body.toString()));
    yield items;
    const matches = items.reduce((sum, item) => sum + Number(item.result_count ?? 1), 0);
    if (matches >= MOST_MATCHES) {
      throw new ServiceFault('cut-short', 'It stops at 10,000 matches, so there may be more.');
    }
  },

  reader: (sink) => (entry) => readCrtShEntry(sink, entry),
};
