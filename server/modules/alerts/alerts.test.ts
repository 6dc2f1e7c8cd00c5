import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { saveSource } from '#server/modules/live/catalogue.ts';
import { catchUp } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import { startInternet } from '#testing/stand-ins/internet.ts';
import { scanOf } from '#testing/surface.ts';
import { cofLine, watch } from './alerts.fixture.ts';

let internet, instance, admin, analyst;
beforeAll(async () => {
  internet = await startInternet();
  instance = await startInstance({ outbound: internet.outbound });
  ({ admin, analyst } = instance);
});
afterEach(() => vi.useRealTimers());
afterAll(() => Promise.all([instance.stop(), internet.stop()]));

const alertsOf = async (reader, input) => (await reader.call('GET /api/v1/alerts', input)).results;

test('alerts reach subscribers, and show a project to nobody who may not see it', async () => {
  const own = await watch(instance, analyst, ['own.example'], { visibility: 'analyst' });
  const open = await watch(instance, analyst, ['open.example'], { visibility: 'public' });
  await analyst.upload(
    cofLine('own.example', 'A', '192.0.2.1') + cofLine('open.example', 'A', '192.0.2.1'),
  );
  const subjects = async (reader, input) =>
    (await alertsOf(reader, input)).map(({ subject }) => subject).sort();

  expect(await subjects(analyst, { subscribed: true })).toEqual(['open.example', 'own.example']);
  expect(await subjects(admin, { subscribed: true })).toEqual([]);
  expect(await subjects(admin)).toEqual(['open.example']);
  expect(await subjects(instance.stranger, { project: open.guid })).toEqual([]);
  expect((await admin.request('GET /pt/v2/monitor', { project: own.guid })).status).toBe(404);
  expect((await admin.request('GET /pt/v2/monitor', { artifact: own.artifacts[0] })).status).toBe(
    404,
  );
  expect((await admin.call('GET /api/v1/monitors')).total).toBe(1);
  const ids = (await own.alerts()).map(({ id }) => id);
  expect(await admin.call('POST /api/v1/alerts/state', { ids, state: 'dismissed' })).toEqual({
    changed: 0,
  });
  expect((await analyst.call('GET /pt/v2/account/notifications')).notifications).toHaveLength(2);
});

test('alerts take event tags only', async () => {
  const project = await watch(instance, analyst, ['tagged.example']);
  await analyst.upload(cofLine('tagged.example', 'A', '192.0.2.1'));
  const tags = [
    { name: 'phishing', type: 'EVENT', color: 'red' },
    { name: 'legacy', type: 'INVENTORY', color: 'red' },
  ];
  await admin.call('POST /v0/workspace/tag', { tags });
  const ids = (await project.alerts()).map(({ id }) => id);

  expect((await analyst.request('POST /api/v1/alerts/tags', { ids, add: ['legacy'] })).status).toBe(
    400,
  );
  await analyst.call('POST /api/v1/alerts/tags', { ids, add: ['Phishing'] });
  expect(await alertsOf(analyst, { tag: 'phishing' })).toMatchObject([
    { id: ids[0], tags: ['phishing'] },
  ]);
  await analyst.call('POST /api/v1/alerts/tags', { ids, remove: ['phishing'] });
  expect(await alertsOf(analyst, { tag: 'phishing' })).toEqual([]);
});

test('a match alerts when it is found, and again for another machine', async () => {
  await analyst.upload('bad.example', { file: 'iocs.txt' });
  await analyst.upload(asks('10.0.0.5', 'bad.example'));
  await analyst.upload(asks('10.0.0.5', 'bad.example', '2024-03-10T10:00:00Z'));
  await analyst.upload(asks('10.0.0.6', 'bad.example'));
  expect(await alertsOf(instance.viewer, { kind: 'match' })).toMatchObject([
    { subject: 'bad.example', before: ['10.0.0.5'], after: ['10.0.0.5', '10.0.0.6'] },
    { subject: 'bad.example', before: [], after: ['10.0.0.5'] },
  ]);
  expect((await analyst.request('GET /pt/v2/account/notifications')).text).not.toContain(
    '10.0.0.5',
  );
});

test('a high-priority finding alerts once, however often it is scanned', async () => {
  await analyst.call('POST /api/v1/inventory/seeds', { values: ['shop.example'] });
  for (const day of [1, 2]) {
    await analyst.upload(scanOf(day, { 'db.shop.example': { 23: 'telnet', 3306: 'mysql' } }));
  }
  expect(await alertsOf(analyst, { kind: 'finding' })).toMatchObject([
    { subject: 'db.shop.example' },
  ]);
});

test('a sensor that has a key and a feed alert once for each silence', async () => {
  const { services } = instance;
  await admin.call('POST /api/v1/sensor-keys', { name: 'edge', source: 'edge' });
  await admin.upload(asks('10.0.0.5', 'a.example'), { source: 'edge' });
  await admin.call('PUT /api/v1/contact', { level: 'third-parties' });
  const feed = {
    enabled: 1,
    lastSuccessAt: Date.now(),
    nextRunAt: Date.now() + 99 * DAY_MS,
    error: 'HTTP 500',
  } as const;
  await saveSource(services.workspace, { tenantId: admin.caller.tenantId, name: 'cisa-kev' }, feed);
  const silences = async () => {
    await catchUp(services);
    const alerts = await alertsOf(admin, { size: 100 });
    return alerts
      .filter(({ kind }) => kind === 'sensor' || kind === 'feed')
      .map(({ change }) => change);
  };
  expect(await silences()).toEqual([]);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 9 * DAY_MS });
  expect(await silences()).toEqual(['feed_stale', 'sensor_silent']);
  expect(await silences()).toHaveLength(2);
});
