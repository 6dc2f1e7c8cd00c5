import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { DIRECTIONS, RELATION_NAMES } from '#contract/terms/graph.ts';
import { quotaPeriod } from '#server/modules/quotas/quotas.ts';
import { startSession } from '#server/platform/auth/credentials.ts';
import { clientOf, startInstance } from '#testing/instance.ts';

const PDNS = 'GET /pt/v2/dns/passive';
let instance, user, colleague;
let tenants = 0;

beforeAll(async () => {
  instance = await startInstance();
});
beforeEach(async () => {
  const tenant = `Tenant ${++tenants}`;
  user = await instance.addUser(`user@${tenants}.example`, 'analyst', tenant);
  colleague = await instance.addUser(`colleague@${tenants}.example`, 'analyst', tenant);
});
afterEach(() => vi.useRealTimers());
afterAll(() => instance.stop());

const limit = (limits) =>
  instance.operator.call('POST /api/v1/tenants/:id', { id: user.caller.tenantId, ...limits });
const quota = () => user.call('GET /pt/v2/account/quota');

/** Calls as the dashboard does from one of its pages. */
async function dashboard() {
  const token = await startSession(instance.services.workspace, user.caller.userId);
  return (page) =>
    clientOf(instance.url, {
      cookie: `spoor_session=${token}`,
      origin: instance.url,
      referer: instance.url + page,
    });
}

describe('lookups', () => {
  test('sent at once are admitted up to the limit exactly', async () => {
    await limit({ user: { search_api: 3 } });
    const replies = await Promise.all(
      Array.from({ length: 8 }, () => user.request(PDNS, { query: 'a.example' })),
    );
    const refused = replies.filter(({ status }) => status === 429);
    expect(refused).toHaveLength(5);
    expect(refused[0].body.message).toMatch(/^quota exceeded for operation search_api/i);
    expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await quota()).user).toMatchObject({
      counts: { search_api: 3, search_web: 0 },
      limits: { search_api: 3 },
    });
    expect(await user.call('GET /pt/v2/account')).toMatchObject({
      searchApiQuotaExceeded: true,
      searchWebQuotaExceeded: false,
    });
  });

  test('of all members count for the organization, until the month ends', async () => {
    await limit({ organization: { search_api: 1 } });
    await colleague.call(PDNS, { query: 'a.example' });
    expect((await user.request(PDNS, { query: 'a.example' })).status).toBe(429);
    expect(await quota()).toMatchObject({
      user: { counts: { search_api: 0 } },
      organization: { counts: { search_api: 1 } },
    });
    vi.useFakeTimers({ toFake: ['Date'], now: quotaPeriod().end });
    expect((await user.request(PDNS, { query: 'a.example' })).status).toBe(200);
  });

  test('in the dashboard count once a page, and not at all where they decorate rows', async () => {
    await limit({ user: { search_web: 2 } });
    const on = await dashboard();
    await on('/lookup/A%5B.%5Dexample').call(PDNS, { query: 'a.example' });
    await on('/lookup/a.example?tab=dns&page=2').call('GET /pt/v2/enrichment', {
      query: '192.0.2.1',
      subdomains: false,
    });
    await on('/projects').call('POST /api/v1/reputation', { queries: ['row.example'] });
    expect((await quota()).user.counts).toMatchObject({ search_web: 1, search_api: 0 });

    await on('/lookup/b.example').call(PDNS, { query: 'b.example' });
    expect((await on('/lookup/c.example').request(PDNS, { query: 'c.example' })).status).toBe(429);
    expect(
      (await on('/lookup/b.example?tab=dns').request(PDNS, { query: 'b.example' })).status,
    ).toBe(200);
  });

  test('of a session count by what they ask, whatever page they claim to come from', async () => {
    await limit({ user: { search_web: 3 } });
    const on = await dashboard();
    await on('/projects').call(PDNS, { query: 'a.example' });
    await on('/lookup/a.example').call(PDNS, { query: 'b.example' });
    await on('/lookup/a.example').call('GET /pt/v2/enrichment', { query: 'c.example' });
    for (const page of ['/projects', '/lookup/a.example', '/bulk?list=1', '']) {
      expect((await on(page).request(PDNS, { query: 'd.example' })).status).toBe(429);
    }
    const { cookie } = on('').headers;
    const bare = clientOf(instance.url, { cookie });
    expect((await bare.request(PDNS, { query: 'd.example' })).status).toBe(429);
    expect((await bare.request(PDNS, { query: 'b.example' })).status).toBe(200);
  });

  test('are all refused once the quota is spent, whatever the route or the page', async () => {
    await limit({ user: { search_web: 0, search_api: 0 } });
    const query = 'a.example';
    const node = { type: 'domain', value: query };
    const byQuery = ['subdomains', 'dns/activity', 'contacts', 'seen', 'mentions', 'certificates'];
    const calls = [
      ...byQuery.map((path) => [`GET /api/v1/${path}`, { query }]),
      ['GET /api/v1/events', { query }],
      ['GET /api/v1/networks', { query: 'AS64496' }],
      ['GET /v1/whois/:domain', { domain: query }],
      ['GET /pt/v2/enrichment', { query, subdomains: false }],
      ['POST /api/v1/lookups', { values: [query] }],
      ['POST /api/v1/reputation', { queries: [query] }],
      ['POST /api/v1/graph', { nodes: [node] }],
      ['POST /api/v1/graph/relations', { node }],
      [
        'POST /api/v1/graph/neighbours',
        { node, relation: RELATION_NAMES[0], direction: DIRECTIONS[0] },
      ],
    ];
    for (const client of [user, (await dashboard())('/projects')]) {
      for (const [route, input] of calls) {
        expect.soft((await client.request(route, input)).status, route).toBe(429);
      }
      // A machine's own timeline looks no value up.
      await client.call('GET /api/v1/events', { machine: '10.0.0.6' });
    }
  });

  test('of a pasted list count once, and the scores beside its rows not at all', async () => {
    const onBulkPage = (await dashboard())('/bulk?list=1');
    const values = ['a.example', 'b.example'];
    await onBulkPage.call('POST /api/v1/lookups', { values });
    await onBulkPage.call('POST /api/v1/lookups', { values });
    await onBulkPage.call('POST /api/v1/reputation', { queries: values.slice(1) });
    await user.call('POST /api/v1/lookups', { values });
    await user.call('POST /api/v1/reputation', { queries: values });
    expect((await quota()).user.counts).toMatchObject({ search_web: 1, search_api: 2 });
  });

  test('appear in the history, the teamstream and the daily use', async () => {
    await (await dashboard())('/lookup/web.example').call(PDNS, { query: 'web.example' });
    await user.call(PDNS, { query: 'API.example' });
    await colleague.call(PDNS, { query: 'other.example' });
    const history = async (input) => (await user.call('GET /pt/v2/account/history', input)).history;
    expect(await history()).toMatchObject([
      {
        focus: 'api.example',
        source: 'api',
        type: 'search',
        context: '/pt/v2/dns/passive',
        username: user.email,
      },
      { focus: 'web.example', source: 'web' },
    ]);
    expect(await history({ source: 'web', focus: 'Web[.]example' })).toHaveLength(1);
    expect(await history({ dt: '2001-01-01' })).toEqual([]);

    await colleague.call('POST /pt/v2/actions/classification', {
      query: 'other.example',
      classification: 'malicious',
    });
    const { teamstream } = await user.call('GET /pt/v2/account/organization/teamstream', {
      focus: 'other.example',
    });
    expect(teamstream.map(({ type }) => type).toSorted()).toEqual(['classify', 'search']);
    expect(await user.call('GET /pt/v2/account/classifications')).toEqual({
      malicious: ['other.example'],
      suspicious: [],
      non_malicious: [],
    });
    expect(await user.call('GET /api/v1/account/usage', { days: 1 })).toMatchObject({
      user: [{ search_web: 1, search_api: 1 }],
      organization: [{ search_web: 1, search_api: 2 }],
    });
  });
});

test('projects count by visibility, also when that changes', async () => {
  await limit({ user: { projects_private: 1, projects_public: 0 } });
  const { guid: project } = await user.call('PUT /pt/v2/project', { name: 'One' });
  expect(
    (await user.request('PUT /pt/v2/project', { name: 'Two', visibility: 'analyst' })).status,
  ).toBe(429);
  expect(
    (await user.request('POST /pt/v2/project', { project, visibility: 'public' })).status,
  ).toBe(429);
  await user.call('DELETE /pt/v2/project', { project });
  await user.call('PUT /pt/v2/project', { name: 'Two' });
});

test('a bulk call starts monitors until their quota is full, and reports the rest', async () => {
  await limit({ user: { basic_monitors: 1 } });
  const { guid: project } = await user.call('PUT /pt/v2/project', { name: 'Watch' });
  const artifacts = ['a.example', 'b.example', 'keyword'].map((query) => ({
    project,
    query,
    monitor: true,
  }));
  const answer = await user.call('PUT /pt/v2/artifact/bulk', { artifacts });
  expect(answer["'b.example'"].error).toMatch('basic_monitors');
  expect((await quota()).user.counts).toMatchObject({ basic_monitors: 1, keyword_monitors: 1 });
});
