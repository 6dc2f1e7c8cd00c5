// What existing clients send and rely on. Two habits are not served, and docs/clients.md warns of
// both: open CORS, and the Python client's reversed tag verbs.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { basic } from '#testing/instance.ts';
import { startPopulated } from './populated.ts';
import * as is from './shapes.ts';

const LURE = 'larkspur-login.example';
const HOST = 'www.larkspur.example';
const INVENTORY = '/v1/globalinventory';
const COLON_OFFSET = /T\d\d:\d\d:\d\d(\.\d+)?[+-]\d\d:\d\d$/;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

let instance;
beforeAll(async () => (instance = await startPopulated()));
afterAll(() => instance.stop());

async function call(route, body = undefined, headers = {}) {
  const reply = await instance.send(...route.split(' '), body, headers);
  expect(reply.status, `${route}: ${JSON.stringify(reply.body).slice(0, 200)}`).toBe(200);
  return reply.body;
}

const found = { results: [is.object] };
const none = (value) => value === undefined;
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

test.each([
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
])('%s', async (_, route, body, shape) => {
  expect(is.mismatches(await call(route, body), shape)).toEqual([]);
});

test('failures are JSON with both texts, and nothing is cached', async () => {
  const wrong = {
    authorization: basic('admin@acme.example', '0'.repeat(64)),
    'x-riskiq-context': 'test',
  };
  const { status, body, headers } = await instance.send('GET', '/v2/account', undefined, wrong);
  expect([status, body.error, headers['cache-control']]).toEqual([
    401,
    body.message,
    'no-store, no-cache',
  ]);
  expect(instance.admin.key).toMatch(/^[0-9a-f]{64}$/);
});

test('the Python client saves an artifact: 404, then the bare record', async () => {
  const created = await call(
    'PUT /v2/project',
    { name: 'Saved', visibility: 'analyst', tags: null },
    FORM,
  );
  expect(created).toMatchObject({
    link: null,
    can_edit: true,
    created: expect.stringMatching(COLON_OFFSET),
  });
  const project = created.guid;
  const find = `/v2/artifact?project=${project}&query=saved.example`;
  expect((await instance.send('GET', find)).status).toBe(404);

  const { guid, links } = await call('PUT /v2/artifact', {
    project,
    query: 'saved.example',
    type: null,
    tags: null,
  });
  expect(
    is.mismatches(await call(`GET ${find}`), {
      guid,
      type: 'domain',
      artifacts: none,
      message: none,
    }),
  ).toEqual([]);
  for (const link of [
    ...Object.values(links),
    ...Object.values(created.links).filter((each) => !each.includes('/tag')),
  ]) {
    await call(`GET ${link}`);
  }
  expect((await call('POST /v2/artifact/tag', { artifact: guid, tags: 'one' })).user_tags).toEqual([
    'one',
  ]);
  expect(await call(`GET /v2/monitor?project=${project}&page=0&size=500`)).toMatchObject({
    success: true,
    totalRecords: 0,
  });
  expect(await call('DELETE /v2/artifact/bulk', { artifacts: [guid] })).toHaveProperty(guid);
});

test('paging until the total is reached comes to an end, and links can be split and followed', async () => {
  const { insights } = await call('GET /v2/attack-surface/priority/low');
  const { link, observationCount } = insights.sort(
    (a, b) => b.observationCount - a.observationCount,
  )[0];
  const [path, query, ...more] = link.split('?');
  const segmentBy = new URLSearchParams(query).get('segmentBy');
  expect([more, is.text(segmentBy), observationCount > 1]).toEqual([[], true, true]);

  const route = `GET /v2/attack-surface/insight/${path.split('/').at(-1)}?segmentBy=${segmentBy}&size=1`;
  for (let number = 0; number < observationCount; number++) {
    const { assets, totalCount, nextPage } = await call(`${route}&page=${number}`);
    expect([assets.length, totalCount, nextPage === null]).toEqual([
      1,
      observationCount,
      number === observationCount - 1,
    ]);
  }
  const [{ cveId, cveLink }] = (await call('GET /v2/attack-surface/vuln-intel/cves')).cves;
  await call(`GET ${cveLink.replace(instance.url, '')}`);
  expect((await call(`GET /v2/vuln-intel/article/${cveId}`)).cveInfo.cveId).toBe(cveId);
});

test('a cursor yields every asset once, with a mark on each page that holds any', async () => {
  const uuids = [];
  let total;
  for (let mark = '*'; ;) {
    const reply = await call(`POST ${INVENTORY}/search?size=40&mark=${encodeURIComponent(mark)}`, {
      query: null,
    });
    if (reply.content.length === 0) break;
    total ??= reply.totalElements;
    uuids.push(...reply.content.map(({ uuid }) => uuid));
    mark = reply.mark;
    expect(mark).toEqual(expect.any(String));
  }
  expect([uuids.length, new Set(uuids).size]).toEqual([total, total]);
});

test('a task is finished by the first time that it is polled', async () => {
  const added = {
    assets: [{ name: 'added.example', type: 'DOMAIN' }],
    properties: [],
    confirm: true,
  };
  const { identifier } = await call(`POST ${INVENTORY}/assets/add?failOnError=true`, added);
  expect((await call(`GET ${INVENTORY}/task/${identifier}`)).state).toBe('COMPLETE');
});

test('a spent quota says the words that clients look for', async () => {
  const { tenantId } = instance.stranger.caller;
  await instance.services.workspace
    .insertInto('quotaLimits')
    .values({ tenantId, scope: 'user', name: 'search_api', value: 0 })
    .execute();
  const { status, body } = await instance.stranger.request('GET /v2/dns/passive', { query: LURE });
  expect([status, body.message]).toEqual([
    429,
    expect.stringMatching(/quota exceeded for operation search_api/i),
  ]);
});
