import { asNumber, asObject } from '#server/lib/json.ts';
import { sendDnsSpan } from './passive-dns.ts';
import { nameOrAddress, pagesOf, type Provider } from './provider.ts';
import { jsonObject, requireListIn, requireOk } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';

const PAGE_SIZE = 1000;
const PAGES = 3;
const OVER_QUOTA = 402;

export const mnemonic: Provider = {
  name: 'mnemonic',
  label: 'mnemonic',
  description: 'Passive DNS: where names pointed, and when.',
  website: 'https://www.mnemonic.io/',
  address: 'https://api.mnemonic.no/pdns/v3',
  key: { label: 'Argus API key', required: false },
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns'],
  perMinute: 10,
  perDay: 1000,
  subjectOf: nameOrAddress,

  ask: ({ subject, address, key, outbound }) =>
    pagesOf(PAGES, async (cursor) => {
      const offset = Number(cursor);
      const reply = await outbound.http({
        url: joinPath(address, `${subject.text}?limit=${PAGE_SIZE}&offset=${offset}`),
        headers: key ? { 'argus-api-key': key } : {},
      });
      if (reply.status === OVER_QUOTA) {
        const wait = asNumber(asObject(jsonObject(reply).metaData).millisUntilResourcesAvailable);
        throw new ServiceFault('rate-limited', 'Its quota is used up.', wait && Date.now() + wait);
      }
      const body = jsonObject(requireOk(reply));
      const items = requireListIn(body, 'data');
      const reached = offset + items.length;
      return { items, next: reached < (asNumber(body.count) ?? 0) ? String(reached) : null };
    }),

  reader: (sink) => (item) =>
    sendDnsSpan(sink, {
      name: item.query,
      type: item.rrtype,
      data: item.answer,
      // Rows flagged `partialResult`, as all may be without a key, have 0 in the first two fields.
      first: asNumber(item.firstSeenTimestamp) || item.createdTimestamp,
      last: asNumber(item.lastSeenTimestamp) || item.lastUpdatedTimestamp,
      count: item.times,
    }),
};
