import { asObject, asText } from '#server/lib/json.ts';
import { addressRecordType, sendDnsSpan } from './passive-dns.ts';
import { nameOrAddress, pagesOf, type Provider } from './provider.ts';
import { isUnknown, jsonObject, requireListIn, requireOk } from './replies.ts';
import { joinPath } from './service.ts';

const PAGE_SIZE = '40';
/** Each page costs one of the free key's four calls a minute. */
const PAGES = 2;

export const virusTotal: Provider = {
  name: 'virustotal',
  label: 'VirusTotal',
  description: 'Resolutions of names and addresses, each with one date.',
  website: 'https://www.virustotal.com/',
  address: 'https://www.virustotal.com/api/v3',
  key: { label: 'API key', required: true },
  terms: 'The free key may not be used in commercial products or business workflows.',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns'],
  perMinute: 4,
  perDay: 500,
  subjectOf: nameOrAddress,

  ask: ({ subject, address, key, outbound }) =>
    pagesOf(PAGES, async (cursor) => {
      const collection = subject.type === 'ip' ? 'ip_addresses' : 'domains';
      const query = new URLSearchParams({ limit: PAGE_SIZE, ...(cursor && { cursor }) });
      const reply = await outbound.http({
        url: joinPath(address, `${collection}/${subject.text}/resolutions?${query}`),
        headers: { 'x-apikey': key },
      });
      if (isUnknown(reply, /NotFoundError/)) return { items: [], next: null };
      const body = jsonObject(requireOk(reply));
      return { items: requireListIn(body, 'data'), next: asText(asObject(body.meta).cursor) };
    }),

  reader: (sink) => (item) => {
    const { host_name: name, ip_address: data, date } = asObject(item.attributes);
    const type = addressRecordType(asText(data) ?? '');
    sendDnsSpan(sink, { name, type, data, first: date, last: date });
  },
};
