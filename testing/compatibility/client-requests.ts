import * as is from './shapes.ts';

export const LURE = 'larkspur-login.example';
const HOST = 'www.larkspur.example';
export const INVENTORY = '/v1/globalinventory';
export const COLON_OFFSET = /T\d\d:\d\d:\d\d(\.\d+)?[+-]\d\d:\d\d$/;

const found = { results: [is.object] };
export const none = (value) => value === undefined;
const page = {
  content: [is.object],
  totalElements: is.integer,
  totalPages: is.integer,
  number: 0,
  last: is.flag,
};
const task = { asynchronous: is.flag, identifier: is.text };
const asset = { name: HOST, type: 'HOST', uuid: is.text, asset: is.object };
const hosts = [{ name: HOST, type: 'HOST' }];

/** Requests as existing clients send them: the habit, the route, the body, the reply's shape. */
export const CLIENT_REQUESTS = [
  [
    'GET with a JSON body',
    'GET /v2/enrichment/bulk/',
    { query: [LURE] },
    { results: { [LURE]: is.object }, error: none },
  ],
  [
    'a wildcard for subdomains',
    'GET /v2/enrichment/subdomains',
    { query: `*.${LURE}` },
    { subdomains: ['sso'] },
  ],
  [
    'a repeated key',
    'GET /v2/enrichment/bulk?query=a.example&query=b.example',
    undefined,
    { results: { 'b.example': is.object } },
  ],
  ['POST to the DNS search', 'POST /v2/dns/search/keyword', { query: 'larkspur' }, found],
  [
    'POST to the WHOIS search',
    'POST /v2/whois/search',
    { query: 'ns1.heron-dns.test', field: 'nameserver' },
    found,
  ],
  [
    'POST to the certificate search',
    'POST /v2/ssl-certificate/search',
    { query: 'larkspur', field: 'name' },
    found,
  ],
  ['`keyword` for `query`', 'GET /v2/whois/search/keyword?keyword=heron', undefined, found],
  ['a missing slash', 'GET /v0/workspace/tag', undefined, [is.object]],
  [
    'the colour dark-grey',
    'POST /v0/workspace/tag',
    { tags: [{ name: 'grey', type: 'INVENTORY', color: 'dark-grey' }] },
    [is.object],
  ],
  [
    'a date with a plus',
    `GET /v2/dns/passive?query=${LURE}&start=2020-01-01+00:00:00&end=2999-01-01&timeout=7`,
    undefined,
    found,
  ],
  [
    'a status as text',
    'POST /v2/actions/ever-compromised',
    { query: LURE, status: 'true' },
    { everCompromised: true },
  ],
  [
    'setting a monitor',
    'POST /v2/actions/monitor',
    { query: LURE, status: true },
    { monitor: true },
  ],
  [
    '`query` for `queries`',
    'POST /v2/actions/bulk/classification',
    { query: ['a.example'], classification: 'unknown' },
    { classification: '' },
  ],
  [
    'compact WHOIS of a subdomain',
    `GET /v2/whois?query=sso.${LURE}&compact_record=True`,
    undefined,
    { domain: LURE, compact: { telephone: { raw: is.list } } },
  ],
  [
    'offsets with a colon',
    `GET /v2/whois?query=${LURE}&history=False`,
    undefined,
    { registered: COLON_OFFSET, rawText: is.text },
  ],
  [
    'article dates',
    'GET /v2/articles?page=0&sort=created&order=desc',
    undefined,
    { articles: [{ publishedDate: COLON_OFFSET, createdDate: is.text }] },
  ],
  [
    'articles by indicator',
    `GET /v2/articles/indicator?query=${LURE}`,
    undefined,
    { articles: [is.object] },
  ],
  [
    'malware dates',
    `GET /v2/enrichment/malware?query=${LURE}`,
    undefined,
    { results: [{ collectionDate: /^[\d-]{10}$/ }] },
  ],
  [
    'the other name of a count',
    'GET /v2/intel-profiles',
    undefined,
    { results: [{ riskIqIndicatorsCount: is.integer }] },
  ],
  [
    'no match as empty lists',
    'GET /v2/host-attributes/trackers?query=none.example',
    undefined,
    { totalRecords: 0, facets: is.list },
  ],
  [
    '`address` for an address',
    'GET /v2/host-attributes/components?query=198.51.100.250&page=0',
    undefined,
    { results: [{ address: is.text }] },
  ],
  [
    'an address’s network',
    'GET /v2/enrichment?query=203.0.113.142',
    undefined,
    { network: is.text, autonomousSystemNumber: 64_511, global_tags: is.list },
  ],
  [
    'licence counts',
    'GET /v2/account/quota',
    undefined,
    { user: { quotaInterval: is.text, licenseCounts: { searchApi: is.integer } } },
  ],
  [
    'reputation',
    `GET /v2/reputation?query=${LURE}`,
    undefined,
    { score: is.integer, classification: 'MALICIOUS', rules: [{ severity: is.integer }] },
  ],
  [
    'the summary card',
    `GET /v2/cards/summary?query=${LURE}`,
    undefined,
    { type: 'Domain', data_summary: is.keyed({ count: is.integer, link: is.text }) },
  ],
  [
    'services',
    'GET /v2/services?query=203.0.113.142',
    undefined,
    is.listOf({ portNumber: is.integer, banners: is.list }),
  ],
  [
    'the tracker search',
    'GET /v2/trackers/search',
    { query: 'UA-1234567-1', searchType: 'hosts' },
    is.listOf({ entity: 'bare.example' }),
  ],
  ['notifications', 'GET /v2/account/notifications', undefined, { notifications: is.list }],
  [
    'a size of any int32',
    'GET /v2/attack-surface/vuln-intel/cves?size=2147483647',
    undefined,
    is.cvePage,
  ],
  ['the connection test', 'GET /v1/whois/unknown.example', undefined, is.object],
  [
    'a null query',
    `POST ${INVENTORY}/search?page=0&size=1000&global=False`,
    { query: null, filters: { name: 'state', operator: 'EQ', value: 'Approved Inventory' } },
    page,
  ],
  ['a type in any case', `GET ${INVENTORY}/assets/Host?name=${HOST}&recent=True`, undefined, asset],
  [
    'connected assets',
    `GET ${INVENTORY}/assets/host/connected?name=${HOST}`,
    undefined,
    is.keyed({ content: is.list }),
  ],
  ['assets in bulk', `POST ${INVENTORY}/assets/bulk`, { assets: hosts }, [asset]],
  [
    'a doubled slash',
    `POST /${INVENTORY}/update?failOnError=True`,
    { assets: hosts, properties: [{ name: 'priority', value: 'High' }] },
    task,
  ],
  ['deltas with no input', `GET ${INVENTORY}/deltas`, undefined, { content: is.list }],
  [
    'the summary of deltas',
    `GET ${INVENTORY}/deltas/summary?range=30`,
    undefined,
    [{ runDate: is.present, deltas: is.list }],
  ],
];
