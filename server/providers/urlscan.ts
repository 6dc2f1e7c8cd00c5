import { addPair, analysePage, readSite } from '#server/importers/hosts/page.ts';
import { requireTime } from '#server/importers/json.ts';
import { asList, asNumber, asObject, asText } from '#server/lib/json.ts';
import { addComponents } from '#server/records/components.ts';
import { addNames } from '#server/records/known-names.ts';
import { Rejection } from '#server/records/sink.ts';
import { addressRecordType, sendDnsSpan } from './passive-dns.ts';
import { nameOrAddress, pagesOf, type Provider } from './provider.ts';
import { jsonObject, requireListIn, requireOk, withheldRecords } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';

const PAGE_SIZE = 100;
const PAGES = 3;

/** It only searches: submitting a scan would visit the target, and can publish the URL. */
export const urlscan: Provider = {
  name: 'urlscan',
  label: 'urlscan.io',
  description: 'Pages that others have scanned: addresses, servers and redirects.',
  website: 'https://urlscan.io/',
  address: 'https://urlscan.io/api/v1',
  key: { label: 'API key', required: false },
  terms: 'Commercial use needs an agreement, and its data may not be mirrored.',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['dns', 'hosts'],
  perMinute: 30,
  perDay: 500,
  subjectOf: nameOrAddress,

  async *ask({ subject, address, key, outbound }) {
    const q = `page.${subject.type === 'ip' ? 'ip' : 'domain'}:"${subject.text}"`;
    let fetched = 0;
    let days: number | null = null;
    yield* pagesOf(PAGES, async (cursor) => {
      const query = { q, size: String(PAGE_SIZE), ...(cursor && { search_after: cursor }) };
      const reply = await outbound.http({
        url: joinPath(address, `search/?${new URLSearchParams(query)}`),
        headers: key ? { 'api-key': key } : {},
      });
      const body = jsonObject(requireOk(reply));
      const items = requireListIn(body, 'results');
      const total = asNumber(body.total);
      if (!cursor && total && items.length === 0) throw withheldRecords();
      days ??= asNumber(body.search_date_limit_days);
      fetched += items.length;
      // `has_more` only says that `total` is past 10,000.
      const hasNext = items.length === PAGE_SIZE && fetched < (total ?? Infinity);
      return { items, next: hasNext ? asList(items.at(-1)?.sort).join(',') : null };
    });
    if (days) {
      const remedy = key ? '' : ' A key lets it search further back.';
      throw new ServiceFault('cut-short', `It searched only the last ${days} days.${remedy}`);
    }
  },

  reader: (sink) => (item) => {
    const [task, page] = [asObject(item.task), asObject(item.page)];
    const time = requireTime(task.time, 'task.time');
    const url = asText(page.url) ?? '';
    const site = readSite(url);
    if (!site) throw new Rejection('page.url is no web address');
    const [data, server] = [asText(page.ip), asText(page.server)];

    addNames(sink, [site.host], time);
    if (data && !site.address) {
      const type = addressRecordType(data);
      sendDnsSpan(sink, { name: site.host, type, data, first: task.time, last: task.time });
    }
    const { products } = analysePage({ url, headers: server ? [['server', server]] : [] });
    addComponents(sink, site, products, time);
    const parent = readSite(asText(task.url) ?? '')?.host;
    if (parent) addPair(sink, { parent, cause: 'redirect', child: site.host }, time);
  },
};
