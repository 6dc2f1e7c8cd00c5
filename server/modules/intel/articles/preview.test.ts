import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CVES, NEW, OLD } from '#server/modules/attack-surface/flaws.fixture.ts';
import { catchUpAfterBatch, runImport } from '#server/modules/data/imports.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { basic, clientOf, startInstance } from '#testing/instance.ts';
import { storedData } from '#testing/rebuild/stored-data.ts';
import { scanOf } from '#testing/surface.ts';

const REPORT = `# Operation Quiet

## Indicators of compromise

one[.]example
two[.]example
busy[.]example
unseen[.]example
wikipedia[.]org

## Victims

203.0.113.9
`;

let instance;
beforeAll(async () => (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

const preview = (user, file, input = {}) => user.upload(file, { preview: true, ...input });
const roleOf = ({ intelligence }, text) => intelligence.values.find(({ value }) => value === text);

test('a preview says what a report would accuse and match, stores nothing, and takes roles', async () => {
  const { admin, dataDir } = instance;
  const named = { file: 'quiet.md' };
  expect((await preview(admin, REPORT, named)).intelligence.summary).toMatch(/^Not checked/);

  const daily = [10, 11, 12].flatMap((day) =>
    Array.from({ length: 14 }, (_, n) =>
      asks(`10.0.1.${n}`, 'busy.example', `2024-02-${day}T10:00:00Z`),
    ),
  );
  const rare = [
    asks('10.0.0.1', 'one.example'),
    asks('10.0.0.2', 'one.example'),
    asks('10.0.0.3', 'www.two.example'),
  ];
  await admin.upload([...daily, ...rare].join(''));
  const lists = async () => [
    await storedData(instance, admin),
    await admin.call('GET /api/v1/sources'),
    await admin.call('GET /api/v1/imports'),
    await admin.call('GET /api/v1/matches'),
  ];
  const before = await lists();

  const previewed = await preview(admin, REPORT, named);
  expect(previewed.intelligence).toMatchObject({
    accused: 4,
    discounted: 1,
    context: 1,
    seen: 3,
    summary: '3 machines reached 2 of these; 1 is in daily use by 14.',
  });
  expect(roleOf(previewed, '203.0.113.9')).toMatchObject({ role: 'context', reason: 'victim' });
  expect(await lists()).toEqual(before);
  expect(readdirSync(join(dataDir, 'uploads'))).toEqual([]);

  const { article, type, value } = roleOf(previewed, 'busy.example');
  await admin.call('PUT /api/v1/imports/roles', {
    article,
    values: [{ type, value }],
    role: 'context',
  });
  expect((await preview(admin, REPORT, named)).intelligence).toMatchObject({ accused: 3, seen: 2 });

  const imported = await admin.upload(REPORT, named);
  expect(imported).toMatchObject({ read: previewed.read, added: previewed.added });
  const { results } = await admin.call('GET /api/v1/imports/:id/effects', { id: imported.id });
  expect(results.map(({ change, what, total }) => `${change} ${total} ${what}`)).toEqual([
    'added 1 article',
    'raised 2 match',
    'raised 2 alert',
  ]);
});

test('a preview of a scan has the import’s counts, and its page says what it closed', async () => {
  const user = instance.stranger;
  await user.call('POST /api/v1/inventory/seeds', { values: ['example.com'] });
  await user.upload(CVES);
  const effects = [];

  for (const [day, ports] of [OLD, NEW].entries()) {
    const scan = scanOf(day, { 'www.example.com': ports });
    const { added, merged, intelligence } = await preview(user, scan);
    const { id, ...imported } = await user.upload(scan);
    expect(intelligence).toBeNull();
    expect(imported).toMatchObject({ added, merged, known: 0 });
    const { results } = await user.call('GET /api/v1/imports/:id/effects', { id });
    effects.push(results.map(({ change, what }) => `${change} ${what}`));
  }
  expect(effects).toEqual([['added asset', 'raised finding', 'raised alert'], ['closed finding']]);
});

test('a file that would fail is refused with its reason, and a sensor key gets no preview', async () => {
  const { admin, url } = instance;
  await expect(preview(admin, 'a.example\nb.example\n')).rejects.toThrow(/400.*--format/);

  const { key } = await admin.call('POST /api/v1/sensor-keys', {
    name: 'Edge',
    source: 'edge',
  });
  const sensor = clientOf(url, { authorization: basic('edge', key) });
  await expect(preview(sensor, REPORT)).rejects.toThrow(/403/);
});

test('of the reports that one command imports, each page lists its own matches and alerts', async () => {
  const user = await instance.addUser('admin@command.example', 'admin', 'Command');
  const names = ['first.example', 'second.example'];
  await user.upload(
    names.map((name) => eveReply(new Date().toISOString(), [name, 'A', '192.0.2.1'])).join(''),
  );

  const { services } = instance;
  const { tenantId } = await services.workspace
    .selectFrom('users')
    .select('tenantId')
    .orderBy('id', 'desc')
    .executeTakeFirst();
  const run = { actor: { tenantId, username: 'x' }, options: { batch: 'b' }, deferCatchUp: true };
  const imports = [];
  for (const name of names) {
    const input = { name: `${name}-iocs.txt`, bytes: Buffer.from(name) };
    imports.push(await runImport(services, { ...run, input }));
  }
  await catchUpAfterBatch(services, 'b');

  for (const [index, { id }] of imports.entries()) {
    const { results } = await user.call('GET /api/v1/imports/:id/effects', { id });
    const raised = results.filter(({ change }) => change === 'raised');
    const items = [{ label: expect.stringContaining(names[index]) }];
    expect(raised).toMatchObject([
      { what: 'match', items },
      { what: 'alert', items },
    ]);
  }
});
