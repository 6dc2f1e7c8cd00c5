import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { answers, assetNames, leaf } from '#testing/inventory.ts';

let instance, admin;
beforeAll(async () => {
  instance = await startInstance({ offline: true });
  ({ admin } = instance);
  await admin.upload(answers([['www.sheet.example', 'A', '192.0.2.1']]));
  await admin.call('POST /api/v1/inventory/seeds', { values: ['sheet.example'] });
  await instance.settled();
});
afterAll(() => instance.stop());

const importAssets = (...lines) =>
  admin.call('POST /api/v1/inventory/import', {}, { file: lines.join('\n') });
const update = (name, properties, previous = undefined) =>
  admin.request('POST /v1/globalinventory/update', { assets: [{ name }], properties, previous });
const stored = (name) =>
  instance.services.workspace
    .selectFrom('assets')
    .selectAll()
    .where('name', '=', name)
    .executeTakeFirstOrThrow();

test('a sheet that repeats what is stored changes nothing, and one cell changes one field', async () => {
  const before = await stored('www.sheet.example');
  expect(before).toMatchObject({ state: 'CONFIRMED', decided: 0 });
  const header = 'Asset,Type,State,Priority';
  expect(await importAssets(header, 'www.sheet.example,Host,Approved,None')).toEqual({
    added: 0,
    updated: 0,
    rejected: [],
  });
  expect(await stored('www.sheet.example')).toEqual(before);

  await importAssets(header, 'www.sheet.example,Host,Approved,High');
  expect(await stored('www.sheet.example')).toMatchObject({ priority: 'HIGH', decided: 0 });
  await importAssets(header, 'www.sheet.example,Host,Candidate,');
  expect(await stored('www.sheet.example')).toMatchObject({
    state: 'CANDIDATE',
    priority: 'HIGH',
    decided: 1,
  });
});

test('a dismissed asset comes back only through a State column', async () => {
  await importAssets('gone.other.example');
  await update('gone.other.example', [{ name: 'state', value: 'DISMISSED' }]);
  await importAssets('Asset,Note', 'gone.other.example,Not ours');
  const { rejected } = await importAssets('gone.other.example');
  expect(rejected).toMatchObject([{ message: expect.stringContaining('stays “Dismissed”') }]);
  expect(await stored('gone.other.example')).toMatchObject({
    removedState: 'DISMISSED',
    note: 'Not ours',
  });
  await importAssets('Asset,State', 'gone.other.example,Approved');
  expect(await stored('gone.other.example')).toMatchObject({ removedState: null });
});

test('an asset’s note is not overwritten by someone who did not see it', async () => {
  await importAssets('noted.other.example');
  const write = (value) => update('noted.other.example', [{ name: 'note', value }], { note: '' });
  expect((await write('First')).status).toBe(200);
  expect(await write('Second')).toMatchObject({
    status: 409,
    body: { current: { note: 'First' } },
  });
});

test('a saved search follows a renamed tag', async () => {
  const [{ id }] = await admin.call('POST /v0/workspace/tag', {
    tags: [{ name: 'Live', color: 'red' }],
  });
  await importAssets('Asset,Tags', 'tagged.other.example,live');
  const filters = { condition: 'AND', value: [leaf('tag', 'IN', ['live', 'other'])] };
  await admin.call('POST /api/v1/inventory/saved-searches', { name: 'Live', filters });
  await admin.call('PUT /v0/workspace/tag', { tags: [{ id, changedName: 'Production' }] });
  expect(await assetNames(admin, undefined, { savedSearchName: 'Live' })).toEqual([
    'tagged.other.example',
  ]);
});
