import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { answers, assetNames, findAssets, leaf, numbered } from '#testing/inventory.ts';
import { workbook } from '#testing/office-files.ts';

let instance;
beforeAll(async () => void (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

const importAssets = (file) => instance.admin.call('POST /api/v1/inventory/import', {}, { file });
const importVendors = (file) => instance.admin.call('POST /api/v1/vendors/import', {}, { file });

test('a pasted list is read in any spelling', async () => {
  expect(await importAssets('A.example[.]org, 192.0.2.1\n\nAS64496 a.example.org\n')).toEqual({
    added: 3,
    updated: 0,
    rejected: [],
  });
  expect(await assetNames(instance.admin, leaf('state', 'EQ', 'CONFIRMED'))).toEqual([
    '192.0.2.1',
    'AS64496',
    'a.example.org',
  ]);
});

test('a bad row of assets is named, and the rest import', async () => {
  await instance.admin.call('POST /v0/workspace/tag', { tags: [{ name: 'live', color: 'red' }] });
  const file = [
    'Asset;Type;Priority;Tags',
    'b.example.org;Host;High;live, new',
    'co.uk;;;',
    'c.example.org;;Urgent;',
    '192.0.2.1;IP Address;Low;',
  ];
  expect(await importAssets(file.join('\r\n'))).toMatchObject({
    added: 1,
    updated: 1,
    rejected: [
      { position: 'row 3', message: expect.stringContaining('public suffix') },
      { position: 'row 4', message: expect.stringContaining('"Urgent" is not a priority') },
      { position: 'row 2', message: 'There is no tag "new", so it was left off.' },
    ],
  });
  expect(await findAssets(instance.admin, leaf('priority', 'EQ', 'HIGH'))).toMatchObject([
    { name: 'b.example.org', tags: [{ name: 'live' }] },
  ]);
});

test('forty vendors import from a workbook, each with assets of its own', async () => {
  const { admin } = instance;
  await admin.upload(answers([['app.v7.example', 'A', '127.0.0.1']]));
  const rows = numbered(40, (index) => [
    `Vendor ${index}`,
    `https://www.v${index}.example/`,
    `Tier ${(index % 3) + 1}`,
    'Finance',
  ]);
  const file = workbook({
    Suppliers: [
      ['Our suppliers'],
      ['Supplier', 'Website', 'Criticality', 'Owner'],
      ...rows,
      ['Nameless', '', '', ''],
    ],
  });
  expect(await importVendors(file)).toEqual({
    added: 40,
    updated: 0,
    rejected: [{ position: 'Suppliers, row 43', message: 'Nameless has no domain.' }],
  });
  expect(
    await importVendors('Vendor,Domains,Tier\nvendor\u00a07,"v7.test, 198.51.100.0/28",n/a\n'),
  ).toMatchObject({ added: 0, updated: 1 });
  await instance.settled();

  const [vendor] = (await admin.call('GET /api/v1/vendors', { filter: 'v7.test' })).results;
  expect(vendor).toMatchObject({
    name: 'Vendor 7',
    tier: 'important',
    owner: 'Finance',
    assets: 4,
  });
  expect(await assetNames(admin, leaf('type', 'EQ', 'HOST'), { vendor: vendor.id })).toEqual([
    'app.v7.example',
  ]);
  expect(await assetNames(admin, leaf('name', 'CONTAINS', 'v7'))).toEqual([]);

  await admin.call('DELETE /api/v1/vendors/:id', { id: vendor.id });
  expect(await admin.call('GET /api/v1/inventory/find', { query: 'v7' })).toEqual([]);
});

test('a vendor gets neither our domain, another vendor’s, nor a whole shared site', async () => {
  await instance.admin.call('POST /api/v1/inventory/seeds', { values: ['ours.example'] });
  const rows = [
    'Vendor,Website',
    'Reed,https://reed.example/about',
    'Us,portal.ours.example',
    'Twin,www.reed.example',
    'Heron,https://www.linkedin.com/company/heron',
    'Egret,sites.google.com/view/egret',
    'Crane,https://crane-example.github.io/shop',
    'GitHub Inc,https://github.com/enterprise',
  ];
  const { added, rejected } = await importVendors(rows.join('\n'));
  expect(rejected.map(({ message }) => message)).toEqual([
    expect.stringContaining('belongs to your own inventory'),
    expect.stringContaining('belongs to the vendor Reed'),
    expect.stringContaining('one page on'),
    expect.stringContaining('one page on'),
  ]);
  expect(added).toBe(3);
});

test('a vendor gets no part of our own block', async () => {
  await instance.admin.call('POST /api/v1/inventory/seeds', { values: ['198.51.100.0/25'] });
  await instance.settled();
  const add = (seed) => instance.admin.call('POST /api/v1/vendors', { name: seed, seeds: [seed] });
  await expect(add('198.51.100.0/26')).rejects.toThrow('your own inventory');
  await expect(add('198.51.100.9')).rejects.toThrow('your own inventory');
  expect(await add('198.51.100.128/26')).toHaveProperty('id');
});

test('a second row leaves the state that the first gave, and an exported cell reads as it was', async () => {
  const file = `Asset,State,External ID\ntwice.example.org,Candidate,\ntwice.example.org,,"'-17"`;
  await importAssets(file);
  expect(await findAssets(instance.admin, leaf('name', 'EQ', 'twice.example.org'))).toMatchObject([
    { state: 'CANDIDATE', externalID: '-17' },
  ]);
});
