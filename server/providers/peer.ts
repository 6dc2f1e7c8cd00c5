import { readAddress } from '#contract/values/addresses.ts';
import { asNumber, asText } from '#server/lib/json.ts';
import { addressRecordType, sendDnsSpan } from './passive-dns.ts';
import { nameOrAddress, pagesOf, type Provider } from './provider.ts';
import { jsonObject, requireListIn, requireOk } from './replies.ts';
import { basicAuthorization, joinPath } from './service.ts';

const PAGES = 3;

export const peer: Provider = {
  name: 'peer',
  label: 'Another server of this API',
  description: 'Passive DNS from another Spoor, or any server that speaks the same API.',
  website: null,
  address: '',
  key: { label: 'E-mail address and API key, as e-mail:key', required: true },
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns'],
  perMinute: 60,
  subjectOf: nameOrAddress,

  ask({ subject, address, key, outbound }) {
    let fetched = 0;
    return pagesOf(PAGES, async (page) => {
      const query = new URLSearchParams({ query: subject.text, ...(page && { page }) });
      const reply = await outbound.http({
        url: joinPath(address, `dns/passive?${query}`),
        headers: { authorization: basicAuthorization(key) },
      });
      const body = jsonObject(requireOk(reply));
      const items = requireListIn(body, 'results');
      fetched += items.length;
      const hasNext = fetched < (asNumber(body.totalRecords) ?? 0);
      return { items, next: hasNext ? String(Number(page) + 1) : null };
    });
  },

  reader: (sink, answer) => (item) => {
    // `value` is the side that was asked for, whichever side of the record that is.
    const asked = asText(item.value) ?? answer.subject;
    const other = asText(item.resolve) ?? '';
    const [name, data] = readAddress(asked) ? [other, asked] : [asked, other];
    // Some servers add a remark to the type, as in `TXT (SPF1)`.
    const type = asText(item.recordType)?.split(' ')[0] ?? addressRecordType(data);
    const { firstSeen: first, lastSeen: last, count } = item;
    sendDnsSpan(sink, { name, type, data, first, last, count });
  },
};
