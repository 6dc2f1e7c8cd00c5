import { readIssuance } from '#server/importers/certificates/certspotter.ts';
import { asText } from '#server/lib/json.ts';
import { pagesOf, type Provider, registeredDomain } from './provider.ts';
import { parseJson, requireList, requireOk } from './replies.ts';
import { joinPath } from './service.ts';

const PAGES = 4;
const OPTIONS = 'include_subdomains=true&expand=dns_names&expand=issuer&expand=cert_der';

export const certSpotter: Provider = {
  name: 'certspotter',
  label: 'Cert Spotter',
  description: 'Unexpired certificates from the transparency logs, in full.',
  website: 'https://sslmate.com/ct_search_api/',
  address: 'https://api.certspotter.com/v1',
  key: { label: 'API key', required: false },
  terms: 'Use without a key is for evaluation only.',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['certificates'],
  perMinute: 5,
  // Each page of a search that includes subdomains counts, so all hosts share their domain's.
  perHour: 10,
  subjectOf: registeredDomain,

  ask: ({ subject, address, key, outbound }) =>
    pagesOf(PAGES, async (after) => {
      const query = new URLSearchParams({ domain: subject.text, ...(after && { after }) });
      const reply = await outbound.http({
        url: joinPath(address, `issuances?${query}&${OPTIONS}`),
        headers: key ? { authorization: `Bearer ${key}` } : {},
      });
      const items = requireList(parseJson(requireOk(reply).body.toString()));
      return { items, next: asText(items.at(-1)?.id) };
    }),

  reader: (sink) => (issuance) => readIssuance(sink, issuance),
};
