import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { DATABASES, openConnection } from '#server/platform/db/open.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import { addressKey, nameKey } from '#server/records/keys.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { RowTable } from '#server/store/ingest/row-table.ts';
import { SPAN } from '#server/store/sightings/model.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { cofSpan, eveReply } from '#testing/dns-lines.ts';
import { basic, clientOf, startInstance } from '#testing/instance.ts';
import { mendTimesJob } from './source-jobs.ts';

const PAST = Date.UTC(2024, 2, 1);
const FUTURE = Date.now() + 3650 * DAY_MS;

const reply = (time, name = 'a.example') => eveReply(toIsoTime(time), [name, 'A', '192.0.2.1']);
const scan = (time) => `<nmaprun scanner="nmap" start="${PAST / 1000}">
  <host endtime="${Math.floor(time / 1000)}"><address addr="192.0.2.5" addrtype="ipv4"/><ports>
  <port protocol="tcp" portid="23"><state state="open"/></port></ports></host></nmaprun>`;

let instance;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const upload = (file, input) => instance.admin.upload(file, input);
const resolutions = (query) => instance.viewer.call('GET /pt/v2/dns/passive', { query });
const sourceNamed = async (filter, user = instance.admin) =>
  (await user.call('GET /api/v1/sources', { filter })).results[0];

describe('times', () => {
  const day = toIsoTime(FUTURE).slice(0, 10);
  const span = (first, last) => cofSpan('span.example', '192.0.2.1', first, last, 1);
  test.each([
    ['a log', reply(PAST) + reply(Date.now() + DAY_MS / 2) + reply(FUTURE)],
    ['a scan', scan(FUTURE)],
    ['a span', span('2020-01-01', '2020-02-01') + span('2020-01-01', day)],
    ['a list', `indicator,last_seen\nold.example,2024-01-01\nnew.example,${day}\n`],
  ])('a line of %s that is over a day in the future is rejected', async (name, file) => {
    expect(await upload(file, { source: name, file: 'iocs' })).toMatchObject({
      rejected: 1,
      rejections: [{ reason: expect.stringContaining('more than a day in the future') }],
    });
  });

  const indicator = {
    type: 'indicator',
    id: 'indicator--11111111-1111-4111-8111-111111111112',
    valid_from: toIsoTime(FUTURE),
    pattern: "[domain-name:value = 'new.example']",
  };
  test.each([
    ['list', `indicator,last_seen\nnew.example,${day}\n`],
    ['bundle', JSON.stringify({ type: 'bundle', id: 'bundle--1', objects: [indicator] })],
  ])('a %s that is all in the future fails, and leaves no article', async (name, file) => {
    const articles = () => instance.admin.call('GET /pt/v2/articles');
    const before = await articles();
    await expect(upload(file, { file: `iocs-${name}` })).rejects.toThrow('in the future');
    expect(await articles()).toEqual(before);
  });

  test('0 is no time', async () => {
    const { rejections } = await upload(reply(PAST, 'zero.example') + reply(0, 'zero.example'));
    expect(rejections).toMatchObject([{ reason: 'timestamp is 0, which is no time' }]);
    await upload(cofSpan('zero.example', '192.0.2.1', '1970-01-01', '2020-01-01', 1));
    expect(await resolutions('zero.example')).toMatchObject({ firstSeen: '2020-01-01 00:00:00' });
  });

  test('those that 0.1.0 stored are mended, with rollups and totals', async () => {
    const { workspace, sightings } = instance.services;
    const { tenantId } = instance.admin.caller;
    const { id: source } = await ensureSource(workspace, { tenantId, name: 'old', kind: 'scan' });
    const value = addressKey('192.0.2.99');
    const fact = (name) => ({ kind: 'dns', subject: nameKey(name), attribute: 'A', value });
    const write = (records) =>
      sightings.write({
        ...records,
        source,
        segments: [],
        references: { types: [], added: 0 },
      });

    const builder = new BatchBuilder({ contacts: false, now: FUTURE });
    // Enough rows to be answered from a rollup.
    for (let n = 0; n < 1600; n++) builder.sighting({ ...fact(`${n}.example`), time: PAST });
    builder.sighting({ ...fact('0.example'), time: FUTURE });
    builder.sighting({ ...fact('future.example'), time: FUTURE });
    builder.span({ ...fact('1.example'), firstSeen: PAST, lastSeen: FUTURE });
    builder.document({ kind: 'note', key: value, time: FUTURE, body: 'closed' });
    for (const time of [PAST, FUTURE]) {
      builder.document({ kind: 'note', key: value, time, body: 'open' });
    }
    await write(builder.take());
    const zero = new RowTable();
    zero.add(fact('2.example'), SPAN, 0, PAST, 1, 0);
    await write({ rows: zero.take(), documents: [], events: [] });

    await queueJob(workspace, mendTimesJob, null);
    await instance.settled();
    const period = { firstSeen: PAST, lastSeen: PAST };
    const selection = { sources: [source], kinds: ['dns'], side: 'value', keys: [value] };
    expect(await sightings.activity(selection)).toMatchObject({ total: 1600, ...period });
    expect(await sightings.documents({ ...selection, kind: 'note' })).toMatchObject([
      { body: 'open', ...period },
    ]);
    expect(await sourceNamed('old')).toMatchObject({ records: 1601, lastSeen: toIsoTime(PAST) });
  });
});

describe('a source takes only what fits it', () => {
  test('a log is refused by a scan’s source, also through a sensor key', async () => {
    await upload(scan(PAST), { source: 'office' });
    const refusal = 'The source office holds scans, so it cannot take a sensor’s logs';
    await expect(upload(reply(PAST), { source: 'office' })).rejects.toThrow(refusal);
    const { key } = await instance.admin.call('POST /api/v1/sensor-keys', {
      name: 'Tap',
      source: 'office',
    });
    const sensor = clientOf(instance.url, { authorization: basic('sensor', key) });
    await expect(sensor.upload(reply(PAST))).rejects.toThrow(refusal);
  });

  test('what others publish is refused by a sensor’s source', async () => {
    await upload(reply(PAST), { source: 'branch' });
    await expect(upload('bad.example\n', { source: 'Branch', file: 'iocs.txt' })).rejects.toThrow(
      'holds a sensor’s logs, so it cannot take a feed’s data',
    );
  });

  test('another vantage is refused', async () => {
    await upload(scan(PAST), { source: 'edge', vantage: 'outside' });
    await expect(upload(scan(PAST + 1000), { source: 'edge', vantage: 'inside' })).rejects.toThrow(
      'The source edge observes from outside, not inside',
    );
  });
});

test('every database waits for the disk', () => {
  const FULL = 2;
  for (const name of DATABASES) {
    const connection = openConnection(instance.dataDir, name);
    expect(connection.pragma('synchronous', { simple: true })).toBe(FULL);
    connection.close();
  }
});
