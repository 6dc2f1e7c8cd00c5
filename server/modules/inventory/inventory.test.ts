import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import {
  assetNames,
  ESTATE,
  ESTATE_SEEDS,
  findAssets,
  leaf,
  setProperty,
  SHA1,
} from '#testing/inventory.ts';

const API = '/v1/globalinventory';
const blog = { type: 'HOST', name: 'blog.example.com' };

let instance;
let admin;
let brand;
const get = (path, input = {}) => admin.call(`GET ${API}${path}`, input);
const post = (path, input = {}) => admin.call(`POST ${API}${path}`, input);

beforeAll(async () => {
  instance = await startInstance({ offline: true });
  admin = instance.admin;
  for (const file of ESTATE) await admin.upload(file);
  await admin.call('POST /api/v1/inventory/seeds', { values: ESTATE_SEEDS });
  [brand] = await admin.call('POST /v0/workspace/brand', { brands: [{ name: 'Shop' }] });
  await admin.call('POST /v0/workspace/tag', {
    tags: ['live', 'old'].map((name) => ({ name, color: 'red' })),
  });
  await instance.settled();
  const properties = [
    { name: 'priority', value: 'High' },
    { name: 'tag', value: ['live'], action: 'ADD' },
    { name: 'brand', value: String(brand.id) },
  ];
  await post('/update', { assets: [blog], properties });
}, 30_000);
afterAll(() => instance.stop());

describe('search', () => {
  const scanned = ['a7.sites.example.com', 'blog.example.com', 'static.example.com'];
  const hosts = (filter) => ({ condition: 'AND', value: [leaf('type', 'EQ', 'Host'), filter] });
  test.each([
    [leaf('name', 'EQ', 'BLOG.example[.]com'), ['blog.example.com']],
    [leaf('name', 'STARTS_WITH_IN', ['by-m', 'by-n']), ['by-mail.example', 'by-name.example']],
    [leaf('name', 'CONTAINS', '%'), []],
    [leaf('name', 'MATCHES', 'w*.com'), ['www.example.com']],
    [
      hosts(leaf('state', 'NOT_IN', ['Approved Inventory'])),
      ['edge.cdn.example', 'in.mailer.example'],
    ],
    [leaf('priority', 'NE', 'NONE'), ['blog.example.com']],
    [leaf('tag', 'EQ', 'LIVE'), ['blog.example.com']],
    [leaf('brand', 'NOT_NULL'), ['blog.example.com']],
    [leaf('organization', 'EQ', 'Shop'), []],
    [hosts(leaf('port', 'BETWEEN', [1, '100'])), scanned],
    [hosts(leaf('component', 'EQ', 'NGINX')), scanned],
    [leaf('sslCertExpiration', 'IN', ['Expired', 'Expires30']), [SHA1, 'cd'.repeat(20)]],
    [leaf('sslCertExpiration', 'EQ', 'ExpiresAfter90'), []],
    [leaf('lastSeen', 'GTE', '90 days ago'), []],
    [hosts(leaf('firstSeen', 'LTE', '2023-01-01')), ['example.com', 'ns1.example.com']],
    [
      { condition: 'OR', value: [leaf('keystone', 'EQ', 'True'), leaf('type', 'EQ', 'contact')] },
      ['192.0.2.0/25', 'dns@example.com', 'example.com'],
    ],
  ])('filters by %j', async (filters, names) => {
    expect(await assetNames(admin, filters, { query: null })).toEqual(names);
  });

  test.each([
    [
      leaf('cvssScore', 'GTE', 7),
      /"cvssScore" cannot be filtered by. Use one of type, name, state/,
    ],
    [leaf('name', 'LIKE', 'x'), /filter on name: "LIKE" is not an operator/],
    [leaf('state', 'EQ', 'Mine'), /filter on state: "Mine" is not a state/],
    [leaf('lastSeen', 'GTE', 'soon'), /filter on lastSeen: "soon" is not a time/],
    [leaf('port', 'BETWEEN', 80), /filter on port: BETWEEN takes two values/],
    [leaf('tag', 'EQ'), /filter on tag: It needs a text or a number/],
    [{ condition: 'XOR', value: [] }, /"XOR" is not a condition/],
    ['hosts', /"hosts" is not a filter/],
  ])('refuses %j', async (filters, message) => {
    const { status, body } = await admin.request(`POST ${API}/search`, { filters });
    expect([status, body.error]).toEqual([400, expect.stringMatching(message)]);
  });

  test('a cursor serves each asset once, and then an empty page', async () => {
    const seen = [];
    let page = { mark: '*' };
    do {
      page = await post('/search', { mark: page.mark, size: 10, idsOnly: true });
      seen.push(...page.content.map(({ uuid }) => uuid));
      expect(page).toMatchObject({
        mark: expect.any(String),
        last: seen.length === page.totalElements,
      });
    } while (page.content.length > 0);
    expect(seen.sort()).toEqual((await findAssets(admin)).map(({ uuid }) => uuid).sort());
  });

  test('counts facets, and runs a saved search by name', async () => {
    await admin.call('POST /api/v1/inventory/saved-searches', {
      name: 'Web',
      filters: hosts(leaf('port', 'EQ', 80)),
    });
    const page = await get('/search', { savedSearchName: 'web', size: 2, page: 1 });
    expect(page).toMatchObject({
      totalElements: 3,
      totalPages: 2,
      number: 1,
      first: false,
      last: true,
    });
    expect(Object.fromEntries(page.facets.map(({ name, values }) => [name, values]))).toMatchObject(
      {
        component: [{ value: 'nginx', count: 3 }],
        tag: [{ value: 'live', count: 1 }],
      },
    );
  });
});

describe('one asset', () => {
  test('has its services, its history and the chain from its seed', async () => {
    const address = await get('/assets/IP_Address', { name: '198.51.100.8' });
    expect(address.auditTrail.map(({ name }) => name)).toEqual(['example.com', 'vps.example.com']);
    expect(address.asset.services).toMatchObject([
      {
        port: 80,
        latestPortState: { portState: 'OPEN' },
        webComponents: [{ webComponentName: 'nginx', webComponentVersion: '1.18.0' }],
      },
    ]);
    expect(await get(`/assets/id/${address.uuid}`)).toEqual(address);
    expect((await get('/assets/host', blog)).history).toMatchObject([
      { property: 'brand', added: 'Shop', changedBy: admin.email },
      { property: 'tag', added: 'live' },
      { property: 'priority', oldValue: 'NONE', newValue: 'HIGH' },
      { property: 'state', newValue: 'CONFIRMED', changedBy: 'Discovery' },
    ]);
  });

  test('tells current values from former ones', async () => {
    const { asset, keystone } = await get('/assets/domain', { name: 'example.com' });
    expect(keystone).toBe(true);
    expect(asset.registrantContacts).toMatchObject([
      { value: 'dns@example.com', current: true, recent: false },
      { value: 'old@former.example', current: false },
    ]);
    expect(
      (await get('/assets/domain', { name: 'example.com', recent: 'True' })).asset
        .registrantContacts,
    ).toEqual([]);
  });

  test('has connected assets and data pages, and is found in bulk', async () => {
    const connected = await get('/assets/host/connected', blog);
    expect(
      Object.values(connected).flatMap(({ content }) => content.map(({ name }) => name)),
    ).toEqual(
      expect.arrayContaining([
        'example.com',
        '203.0.113.5',
        'http://blog.example.com/',
        'cd'.repeat(20),
      ]),
    );
    expect(connected.IP_ADDRESS.content.map(({ name }) => name)).toEqual([
      '192.0.2.10',
      '203.0.113.5',
    ]);
    expect((await get('/assets/domain/webComponents', { name: 'example.com' })).totalElements).toBe(
      3,
    );
    expect(
      await post('/assets/bulk', { assets: [blog, { name: 'absent.example', type: 'DOMAIN' }] }),
    ).toMatchObject([blog]);
    expect(
      (await admin.request(`GET ${API}/assets/host`, { name: 'absent.example.com' })).status,
    ).toBe(404);
  });
});

describe('edits', () => {
  test('a bad asset fails the call, or with failOnError off is skipped and named', async () => {
    const assets = [
      { name: '64500', type: 'AS' },
      { name: '300.1.1.1', type: 'IP_ADDRESS' },
    ];
    const refused = await admin.request(`POST ${API}/assets/add`, { assets });
    expect([refused.status, refused.body.error]).toEqual([
      400,
      'assets.1: "300.1.1.1" is not a valid IP address.',
    ]);
    expect(await assetNames(admin, leaf('type', 'EQ', 'AS'))).toEqual([]);

    const { identifier } = await post('/assets/add?failOnError=False', { assets });
    expect(await get(`/task/${identifier}`)).toMatchObject({
      state: 'WARNING',
      data: { totalUpdates: 1, estimated: 2 },
    });
    expect(await get('/assets/as', { name: '64500' })).toMatchObject({
      state: 'CANDIDATE',
      seen: false,
    });
  });

  test('all that match a query are edited, and connected assets on request', async () => {
    const properties = [{ name: 'tag', value: 'old', action: 'UPDATE' }];
    await post('/update', {
      query: leaf('tag', 'EQ', 'live'),
      properties,
      targetAssetTypes: ['PAGE'],
    });
    expect(await assetNames(admin, leaf('tag', 'EQ', 'old'))).toEqual([
      'blog.example.com',
      'http://blog.example.com/',
    ]);
    expect(await assetNames(admin, leaf('tag', 'EQ', 'live'))).toEqual([]);
    expect((await admin.request(`POST ${API}/update`, { properties })).status).toBe(400);
  });

  test('renaming or deleting a brand shows on its assets', async () => {
    await admin.call('PUT /v0/workspace/brand', {
      brands: [{ id: brand.id, changedName: 'Store' }],
    });
    expect((await get('/assets/host', blog)).brands).toMatchObject([
      { name: 'Store', workspaceBrandID: brand.id },
    ]);
    await admin.call('DELETE /v0/workspace/brand', { brands: [{ id: brand.id }] });
    expect((await get('/assets/host', blog)).brands).toEqual([]);
  });

  test('a removal shows in the deltas, and a state restores the asset', async () => {
    const promo = { name: 'promo.example', type: 'DOMAIN' };
    await setProperty(admin, promo, 'removedState', 'Archived');
    expect(
      (await get('/deltas', { measure: 'Removed', type: 'domain', range: 7 })).content,
    ).toMatchObject([promo]);
    const [{ deltas }] = await get('/deltas/summary', { range: 7 });
    expect(deltas[0]).toMatchObject({
      type: 'DOMAIN',
      aggregations: [{ added: 6, removed: 1, difference: 5, count: 5 }],
    });
    const [earlier] = await get('/deltas/summary', { date: '2024-01-01' });
    expect(earlier.deltas[0].aggregations.map(({ range, count }) => [range, count])).toEqual([
      [1, 0],
      [7, 0],
      [30, 0],
    ]);
    const days = await admin.call('GET /api/v1/inventory/changes', { range: 7 });
    expect([days[0].count, days.at(-1).count]).toEqual([0, (await findAssets(admin)).length]);

    await setProperty(admin, promo, 'state', 'Monitor Only');
    expect(await assetNames(admin, leaf('state', 'EQ', 'ASSOCIATED_PARTNER'))).toEqual([
      promo.name,
    ]);
  });
});

test('a decision that is taken back no longer binds discovery', async () => {
  await setProperty(admin, blog, 'state', 'CANDIDATE');
  await instance.settled();
  expect(await get('/assets/host', blog)).toMatchObject({ state: 'CANDIDATE', decided: true });

  await setProperty(admin, blog, 'decided', false);
  await instance.settled();
  expect(await get('/assets/host', blog)).toMatchObject({ state: 'CONFIRMED', decided: false });
});
