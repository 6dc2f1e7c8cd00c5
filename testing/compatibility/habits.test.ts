import { afterAll, beforeAll, expect, test } from 'vitest';
import { basic } from '#testing/instance.ts';
// What existing clients send and rely on. Two habits are not served, and docs/guides/clients.md warns of
// both: open CORS, and the Python client's reversed tag verbs.
import { CLIENT_REQUESTS, COLON_OFFSET, INVENTORY, LURE, none } from './client-requests.ts';
import { startPopulated } from './populated.ts';
import * as is from './shapes.ts';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

let instance;
beforeAll(async () => (instance = await startPopulated()));
afterAll(() => instance.stop());

async function call(route, body = undefined, headers = {}) {
  const reply = await instance.send(...route.split(' '), body, headers);
  expect(reply.status, `${route}: ${JSON.stringify(reply.body).slice(0, 200)}`).toBe(200);
  return reply.body;
}

test.each(CLIENT_REQUESTS)('%s', async (_, route, body, shape) => {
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
