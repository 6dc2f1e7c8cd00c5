import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { asks, connects } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { leases } from './machines.fixture.ts';

let instance;
let tenants = 0;
beforeAll(async () => {
  instance = await startInstance();
});
afterAll(() => instance.stop());

const address = '10.0.0.7';
const [LAPTOP, PHONE] = ['00:00:5e:00:53:01', '00:00:5e:00:53:02'];
const on = (day, clock = '10:00:00') => `2024-02-${day}T${clock}.000Z`;

async function newTeam(...lines) {
  const user = await instance.addUser(`admin@team${++tenants}.example`, 'admin', `Team ${tenants}`);
  if (lines.length > 0) await user.upload(lines.join(''));
  await instance.settled();
  return user;
}

describe('a machine’s name', () => {
  test('is that of the device which held the address at the time', async () => {
    const user = await newTeam(
      leases(address, LAPTOP, 'laptop', on(10, '08:00:00')),
      leases(address, PHONE, 'phone', on(10, '12:00:00')),
      leases(address, LAPTOP, undefined, on(10, '14:00:00')),
      leases(address, LAPTOP, undefined, on(10, '18:00:00')),
    );
    const clocks = ['07:59:59', '11:59:59', '12:00:00', '15:00:00'];
    const machines = clocks.map((clock) => ({ address, at: on(10, clock) }));
    const { results } = await user.call('POST /api/v1/machines/names', { machines });
    expect(results.map(({ name }) => name)).toEqual([null, 'laptop', 'phone', 'laptop']);
    expect((await user.call('GET /api/v1/machines/:address', { address })).leases).toHaveLength(3);
  });

  test('is its label, which follows the device to another address', async () => {
    const user = await newTeam(leases(address, LAPTOP, 'laptop', on(10)));
    await user.call('PUT /api/v1/machines/:address', { address, label: 'Till', owner: 'Shop' });
    await user.upload(
      leases(address, PHONE, 'phone', on(11)) + leases('10.0.0.9', LAPTOP, 'laptop', on(11)),
    );
    await user.call('PUT /api/v1/machines/:address', { address: '10.0.0.9', owner: '' });
    await instance.settled();

    const { results } = await user.call('GET /api/v1/machines', { sort: 'address', order: 'asc' });
    expect(results).toMatchObject([
      { address, name: 'phone', label: null },
      { address: '10.0.0.9', name: 'Till', hostName: 'laptop', mac: LAPTOP, owner: null },
    ]);
  });

  test('stands in an alert as plain text, and its matches are its own', async () => {
    const user = await newTeam();
    await user.upload('c2[.]example\nother[.]example', { file: 'iocs.txt' });
    await user.upload(
      leases(address, LAPTOP, 'pc-$&') +
        asks(address, 'c2.example') +
        asks('10.0.0.77', 'other.example'),
    );
    await instance.settled();

    const alerts = await user.call('GET /api/v1/alerts', { filter: 'c2.example' });
    expect(alerts.results[0].title).toBe('pc-$& (10.0.0.7) looked up c2.example');
    expect((await user.call('GET /api/v1/alerts', { exceptKind: 'match' })).total).toBe(0);
    const { results } = await user.call('GET /api/v1/matches', { machine: address });
    expect(results.map(({ indicator }) => indicator)).toEqual(['c2.example']);
  });

  test('goes with the contacts, as its domains do', async () => {
    const user = await newTeam(leases(address, LAPTOP, 'laptop'), asks(address, 'old.example'));
    await user.call('PUT /api/v1/contacts/retention', { days: 7 });
    await instance.settled();

    expect(await user.call('GET /api/v1/machines/:address', { address })).toMatchObject({
      name: null,
      firstSeen: null,
    });
    expect((await user.call('GET /api/v1/machines', {})).total).toBe(0);
    expect((await user.call('GET /api/v1/new-domains', { end: '2024-02-10' })).total).toBe(0);
  });
});

test('a timeline folds each day’s repeats, pages across days, and zooms to the second', async () => {
  const beacons = [10, 11, 12, 13, 14, 15].map((hour) =>
    asks(address, 'c2.example', on(11, `${hour}:00:00`)),
  );
  const user = await newTeam(
    asks(address, 'c2.example', on(10)),
    ...beacons,
    ...beacons.map((line) => line.replace('"A"', '"AAAA"')),
    connects(address, '198.51.100.4', on(11, '12:30:07')),
    asks('10.0.0.8', 'c2.example', on(11)),
  );
  const timeline = (input) =>
    user.call('GET /api/v1/machines/:address/timeline', { address, ...input });

  const first = await timeline({ size: 1 });
  expect(first.results).toMatchObject([{ way: 'out', address: '198.51.100.4' }]);
  expect(await timeline({ cursor: first.next })).toMatchObject({
    next: null,
    results: [
      { time: on(11), repeats: { count: 12, until: on(11, '15:00:00'), everySeconds: 3600 } },
      { time: on(10), repeats: { count: 1, everySeconds: null } },
    ],
  });
  expect((await timeline({ query: 'c2.example', order: 'asc' })).results).toMatchObject([
    { time: on(10) },
    { time: on(11) },
  ]);

  const activity = (input) =>
    user.call('GET /api/v1/machines/:address/activity', { address, ...input });
  expect(await activity({ start: '2023-10-01' })).toMatchObject({
    bucketSeconds: 86_400,
    total: 14,
  });
  const minute = await activity({ start: on(11, '12:30:00'), end: on(11, '12:30:59') });
  expect(minute).toMatchObject({ bucketSeconds: 1, total: 1 });
  expect(minute.buckets[7].counts).toEqual({ out: 1 });
});

describe('new here', () => {
  const week = (user) =>
    user.call('GET /api/v1/new-domains', { end: '2024-02-28', sort: 'domain', order: 'asc' });
  const eachDay = (first, days, name) =>
    Array.from({ length: days }, (_, index) => asks(address, name, on(first + index)));

  test('lists registered domains that no sensor saw before, without popular and local ones', async () => {
    const names = ['new.known.example', 'www.google.com', 'printer.local', '7.0.0.10.in-addr.arpa'];
    const user = await newTeam(
      ...eachDay(10, 11, 'www.known.example'),
      ...names.map((name) => asks(address, name, on(25))),
      ...Array.from({ length: 12 }, (_, index) =>
        asks(`10.0.1.${index}`, `${index}.wide.example`, on(25)),
      ),
      asks(address, 'a.rare.example', on(28)),
      asks(address, 'elsewhere.example', on(28)),
    );
    await user.upload(asks('10.9.0.1', 'elsewhere.example', on(21)), { source: 'branch' });
    await instance.settled();

    expect(await week(user)).toMatchObject({
      enoughHistory: true,
      historyDays: 12,
      popular: 1,
      results: [
        { domain: 'rare.example', machines: [address], firstSeen: on(28), verdict: '' },
        { domain: 'wide.example', machineCount: 12 },
      ],
    });
    const today = await user.call('GET /api/v1/new-domains', {
      end: '2024-02-28',
      period: 'today',
    });
    expect(today.total).toBe(1);
  });

  test('says when history is too short, and learns from an older log', async () => {
    const user = await newTeam(asks(address, 'daily.example', on(25)));
    expect(await week(user)).toMatchObject({ enoughHistory: false, total: 1 });

    await user.upload(asks(address, 'daily.example', on(10)));
    await instance.settled();
    expect(await week(user)).toMatchObject({ enoughHistory: false, historyDays: 1, total: 0 });

    await user.upload(eachDay(11, 6, 'daily.example').join(''));
    await instance.settled();
    expect(await week(user)).toMatchObject({ enoughHistory: true, historyDays: 7, total: 0 });
  });
});
