import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

let instance;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const upload = (lines, input) => instance.admin.upload(`${lines.join('\n')}\n`, input);
const sourceNamed = async (filter) =>
  (await instance.admin.call('GET /api/v1/sources', { filter })).results[0];

async function eventsOf(input) {
  const { results } = await instance.admin.call('GET /api/v1/events', input);
  return results.map(({ time, way, name, address }) => `${time} ${way} ${name} ${address}`).sort();
}

const exchange = (client, name) =>
  [
    `query[A] ${name} from ${client}`,
    `forwarded ${name} to 10.0.0.1`,
    `reply ${name} is <CNAME>`,
    `reply edge.${name} is 203.0.113.5`,
  ].map((message) => `Jul  1 12:00:00 dnsmasq[7]: ${message}`);

test.each([1, 2, 3])(
  'a log that is first posted after %i lines ends as a whole one does',
  async (cut) => {
    const [machine, name] = [`10.0.1.${cut}`, `grown${cut}.example`];
    const lines = exchange(machine, name);
    const input = { file: 'dnsmasq-2024-07-01.log', source: `grown-${cut}` };
    await upload(lines.slice(0, cut), { ...input, timeZone: 'Europe/Berlin' });
    await upload(lines, input);
    await upload(lines, input);

    expect(await eventsOf({ machine })).toEqual([
      `2024-07-01T10:00:00.000Z answer ${name} 203.0.113.5`,
      `2024-07-01T10:00:00.000Z query ${name} null`,
    ]);
    const { results } = await instance.admin.call('GET /pt/v2/dns/passive', { query: name });
    expect(results.map(({ resolve }) => resolve).sort()).toEqual(['203.0.113.5', `edge.${name}`]);
    expect(await eventsOf({ machine, query: '203.0.113.5' })).toHaveLength(1);
  },
);

test('a query that was posted half written is read once it is whole', async () => {
  const lines = [...exchange('10.0.2.1', 'a.example'), ...exchange('10.0.2.2', 'b.example')];
  await instance.admin.upload([...lines.slice(0, 4), lines[4].slice(0, 20)].join('\n'), {
    source: 'cut',
  });
  await upload(lines, { source: 'cut' });
  for (const machine of ['10.0.2.1', '10.0.2.2']) {
    expect(await eventsOf({ machine })).toHaveLength(2);
  }
});

test('a reply that a rotation parts from its query is no second query', async () => {
  const query = '[1700000000] unbound[7:0] info: 10.0.3.1 a.example. A IN';
  await upload([query]);
  const rotated = await upload([`${query} NOERROR 0.1 0 50`]);
  expect(rotated).toMatchObject({ state: 'done', added: 0, merged: 0 });
  expect(await eventsOf({ machine: '10.0.3.1' })).toHaveLength(1);
});

test('an import says what it assumed, and the source’s zone can be set and cleared', async () => {
  const input = { file: 'pihole-2024-07-01.log', source: 'office' };
  const { warnings } = await upload(exchange('10.0.4.1', 'a.example'), input);
  expect(warnings.join()).toMatch(/2024 was assumed.*UTC was assumed/);

  const { id } = await sourceNamed('office');
  const change = (timeZone) => instance.admin.call('POST /api/v1/sources/:id', { id, timeZone });
  await expect(change('Mars/Olympus')).rejects.toThrow(/time zone/);
  await change('Asia/Tokyo');
  await upload(exchange('10.0.4.2', 'a.example'), input);
  expect((await eventsOf({ machine: '10.0.4.2' }))[0]).toContain('T03:00:00');
  await change(null);
  expect(await sourceNamed('office')).toMatchObject({ timeZone: null });
});

test('a source remembers its columns, but not those of a preview or a failed import', async () => {
  const rows = ['when;who;whom', '2024-03-01 10:00:00;10.0.5.1;203.0.113.9'];
  const input = { source: 'firewall', columns: 'time=when,machine=who,address=whom' };
  await expect(upload(rows, { source: 'firewall' })).rejects.toThrow(input.columns);
  await expect(upload(rows, { ...input, columns: `${input.columns},url=link` })).rejects.toThrow(
    /no column .*link.*when, who, whom/,
  );
  await upload(rows, { ...input, preview: true });
  expect(await sourceNamed('firewall')).toMatchObject({ columns: null });

  await upload(rows, input);
  const grown = await upload([...rows, '2024-03-01 10:00:05;10.0.5.1;203.0.113.8'], {
    source: 'firewall',
  });
  expect(grown).toMatchObject({ format: 'mapped', read: 2, known: 1 });
  expect(await eventsOf({ machine: '10.0.5.1' })).toHaveLength(2);

  const detect = (user) => user.call('POST /api/v1/imports/detect', {}, { file: rows.join('\n') });
  expect((await detect(instance.admin)).source).toBe('firewall');
  expect((await detect(instance.stranger)).source).toBeUndefined();
});
