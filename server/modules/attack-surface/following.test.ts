import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { runImport } from '#server/modules/data/imports.ts';
import { catchUp } from '#server/store/followers.ts';
import { kevCatalogue } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { answers, findAssets, leaf, numbered } from '#testing/inventory.ts';
import { mispEvent } from '#testing/misp-event.ts';
import { scanOf } from '#testing/surface.ts';
import { CVES, NGINX, OLD } from './flaws.fixture.ts';
import { newTenant } from './tenant.fixture.ts';

let instance;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());

const HOST = 'www.example.com';
const tenantWithHost = () =>
  newTenant(instance, [['example.com'], answers([[HOST, 'A', '192.0.2.1']])]);
const named = async (tenant) => (await tenant.findings({ insight: 901 })).length;

test.each(['first', 'second'])(
  'a finding goes when a newer event, in the %s source, withdraws its indicator',
  async (source) => {
    const tenant = await tenantWithHost();
    await tenant.upload(mispEvent(1, [HOST, 'evil.example']), { source: 'first' });
    expect(await named(tenant)).toBe(1);
    await tenant.upload(mispEvent(2, ['evil.example']), { source });
    expect(await named(tenant)).toBe(0);
  },
);

test('a finding follows the team’s own article as it is written, edited and deleted', async () => {
  const tenant = await tenantWithHost();
  const naming = (value) => ({ title: 'Ours', indicators: [{ type: 'domain', value }] });
  async function namedAfter(route, input) {
    await tenant.call(route, input);
    await instance.settled();
    return named(tenant);
  }
  const { guid } = await tenant.call('POST /api/v1/articles', naming('evil.example'));
  expect(await namedAfter('PUT /api/v1/articles/:guid', { guid, ...naming(HOST) })).toBe(1);
  expect(await namedAfter('PUT /api/v1/articles/:guid', { guid, ...naming('a.example') })).toBe(0);
  expect(await namedAfter('PUT /api/v1/articles/:guid', { guid, ...naming(HOST) })).toBe(1);
  expect(await namedAfter('DELETE /api/v1/articles/:guid', { guid })).toBe(0);
});

test('a deleted vendor leaves the overview at once', async () => {
  const scan = scanOf(1, { 'www.supplier.example': OLD });
  const tenant = await newTenant(instance, [CVES, kevCatalogue([NGINX]), scan]);
  const vendor = { name: 'Supplier', seeds: ['supplier.example'] };
  const { id } = await tenant.call('POST /api/v1/vendors', vendor);
  await instance.settled();
  const exposed = async () => (await tenant.call('GET /api/v1/cves/exploited')).results;
  expect(await exposed()).toMatchObject([{ id: NGINX, vendors: 1 }]);
  await tenant.call('DELETE /api/v1/vendors/:id', { id });
  expect(await exposed()).toEqual([]);
});

test('the changes of a source that is created during a run are evaluated', async () => {
  const { services } = instance;
  const tenant = await tenantWithHost();
  const store = (source, text) =>
    runImport(services, {
      actor: tenant.caller,
      input: { name: 'file', bytes: Buffer.from(text) },
      options: { source },
      deferCatchUp: true,
    });
  await store('early', answers([[HOST, 'A', '192.0.2.2']]));

  // The late source arrives once evaluation has listed the sources and begun on the change log.
  const { nextChanges } = services.sightings;
  const followers = services.modules.flatMap((module) => module.followers ?? []);
  const follow = vi.spyOn(
    followers.find(({ name }) => name === 'attack-surface'),
    'follow',
  );
  let late;
  vi.spyOn(services.sightings, 'nextChanges').mockImplementation(async (cursor) => {
    if (follow.mock.calls.length > 0) {
      await (late ??= store('late', scanOf(1, { [HOST]: { 23: 'telnet' } })));
    }
    return nextChanges(cursor);
  });
  onTestFinished(() => void vi.restoreAllMocks());
  await catchUp(services);
  await catchUp(services);
  expect((await tenant.findings()).map(({ title }) => title).join()).toContain('Telnet');
});

test('first and last seen follow a repeated record in a large inventory', async () => {
  const hosts = numbered(1100, (index) => [
    `h${index}.example.com`,
    'A',
    `10.0.${index >> 8}.${index & 255}`,
  ]);
  const tenant = await newTenant(instance, [['example.com'], answers(hosts)]);
  for (const time of ['2024-03-20T10:00:00Z', '2023-01-01T10:00:00Z']) {
    await tenant.upload(answers([hosts[0]], time));
  }
  const [asset] = await findAssets(tenant, leaf('name', 'EQ', 'h0.example.com'));
  expect([asset.firstSeen, asset.lastSeen]).toEqual([
    Date.parse('2023-01-01T10:00:00Z'),
    Date.parse('2024-03-20T10:00:00Z'),
  ]);
});
