import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

let instance, admin;

beforeAll(async () => {
  instance = await startInstance();
  ({ admin } = instance);
});
afterAll(() => instance.stop());

const TAGS = '/v0/workspace/tag/';
const namesAt = async (path) => (await instance.viewer.call(`GET ${path}`)).map(({ name }) => name);

test.each([
  ['brand', 'workspaceBrandID'],
  ['organization', 'workspaceOrganizationID'],
])('a %s is created, renamed and deleted by name or id', async (kind, idField) => {
  const path = `/v0/workspace/${kind}/`;
  const send = (method, ...items) => admin.call(`${method} ${path}`, { [`${kind}s`]: items });
  const [first, second] = await send('POST', { name: 'One' }, { name: 'Two' });
  expect(first).toMatchObject({ name: 'One', status: 'ACTIVE', [idField]: first.id });

  await send('PUT', { name: 'one', changedName: 'ONE' }, { id: second.id, changedName: 'Zwei' });
  expect(await namesAt(path)).toEqual(['ONE', 'Zwei']);
  expect(await send('DELETE', { name: 'Zwei' })).toMatchObject([{ status: 'DELETED', uses: [] }]);
  expect(await namesAt(path)).toEqual(['ONE']);
});

test('a tag is told from its namesake by type, and keeps its colour unless given one', async () => {
  const tags = [
    { name: 'twin', type: 'INVENTORY', color: 'dark-grey' },
    { name: 'twin', type: 'EVENT', color: 'green-2' },
  ];
  const [inventory] = await admin.call(`POST ${TAGS}`, { tags });
  expect(inventory).toMatchObject({ color: 'dark gray', workspaceTagType: 'INVENTORY' });
  const vague = await admin.request(`DELETE ${TAGS}`, { tags: [{ name: 'twin' }] });
  expect(vague.body.message).toMatch('Two tags are called "twin"');

  const changes = [
    { name: 'twin', type: 'EVENT', changedName: 'event' },
    { id: inventory.id, changedName: 'twin', color: 'red' },
  ];
  expect(await admin.call(`PUT ${TAGS}`, { tags: changes })).toMatchObject([
    { name: 'event', color: 'green-2' },
    { name: 'twin', color: 'red' },
  ]);
});

test.each([
  [
    'POST',
    { name: 'fresh', color: 'red' },
    { name: 'KEPT', color: 'red' },
    409,
    '"KEPT" would exist twice',
  ],
  [
    'POST',
    { name: 'fresh', color: 'red' },
    { name: 'Fresh', color: 'red' },
    409,
    '"Fresh" would exist twice',
  ],
  [
    'POST',
    { name: 'fresh', color: 'red' },
    { name: 'odd', color: 'pink' },
    400,
    '"odd" has the unknown colour "pink"',
  ],
  [
    'PUT',
    { name: 'kept', changedName: 'moved' },
    { name: 'nil', changedName: 'x' },
    404,
    '"nil" was not found',
  ],
  ['DELETE', { name: 'kept' }, { id: 9999 }, 404, 'id 9999 was not found'],
])('%s of %o with %o changes nothing', async (method, good, bad, status, message) => {
  await admin.request(`POST ${TAGS}`, { tags: [{ name: 'kept', color: 'blue' }] });
  const before = await namesAt(TAGS);
  const refusal = await admin.request(`${method} ${TAGS}`, { tags: [good, bad] });
  expect(refusal).toMatchObject({ status, body: { message: expect.stringContaining(message) } });
  expect(await namesAt(TAGS)).toEqual(before);
});
