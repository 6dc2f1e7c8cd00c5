import { beforeEach, expect, test } from 'vitest';
import { asks, downloads, requests } from '#server/modules/intel/matches/sensor.fixture.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { instanceForFile } from '#testing/file-instance.ts';
import { hoursAgo, newTeam, SHA256 } from './lists.fixture.ts';

const instance = instanceForFile();
let team;
beforeEach(async () => void (team = await newTeam(instance)));

test('what could break the company is held back until an analyst releases it', async () => {
  await team.analyst.call('POST /api/v1/inventory/seeds', {
    values: ['www.ours.example', '192.0.2.9'],
  });
  await team.analyst.call('POST /api/v1/vendors', {
    name: 'Supplier',
    seeds: ['supplier.example'],
  });
  const expected = {
    'www.ours.example': 'own-asset',
    'ours.example': 'covers',
    '192.0.2.0/24': 'covers',
    'supplier.example': 'vendor-asset',
    'gmail.com': 'popular',
    'github.io': 'platform',
    '8.8.8.0/24': 'covers',
    '10.1.2.3': 'private',
  };
  await team.report([...Object.keys(expected), 'tenant.github.io']);
  await team.classify('gmail.com', 'malicious');
  const list = await team.create();
  expect(await team.held(list)).toEqual(expected);
  expect(await team.lines(list)).toEqual(['tenant.github.io']);
  expect(await team.lines(list, 'addresses')).toEqual([]);

  const release = { id: list.id, values: ['supplier.example'] };
  await team.analyst.call('POST /api/v1/lists/:id/releases', release);
  expect(await team.lines(list)).toContain('supplier.example');
  await team.analyst.call('DELETE /api/v1/lists/:id/releases', release);
  expect(await team.lines(list)).toEqual(['tenant.github.io']);
});

test('a value long in wide use is held back, and raises one alert for review', async () => {
  const used = (name, machines, days, firstDay) =>
    Array.from({ length: Math.max(machines, days) }, (_, index) =>
      asks(`10.0.0.${1 + (index % machines)}`, name, hoursAgo(24 * (firstDay - (index % days)))),
    ).join('');
  await team.report(['wide.example', 'few.example', 'brief.example', 'recent.example']);
  const list = await team.create();
  await team.analyst.upload(
    used('cdn.wide.example', 10, 14, 40) +
      used('few.example', 9, 14, 40) +
      used('brief.example', 10, 13, 40) +
      used('recent.example', 10, 14, 29),
  );

  expect(await team.held(list)).toEqual({ 'wide.example': 'widely-used' });
  await team.create();
  expect(await team.alerts()).toMatchObject([{ subject: 'wide.example' }]);
  const ranks = (await team.admin.call('GET /api/v1/matches')).results.map(({ rank }) => rank);
  expect(ranks).toEqual(['high', 'high', 'high', 'high']);
});

test('so are a page, a file and an address that only DNS answers show', async () => {
  const pages = ['http://site.example/app.js', 'http://site.example/kit'];
  await team.report([...pages, SHA256, '203.0.113.9']);
  const list = await team.create();
  const days = Array.from({ length: 14 }, (_, day) => {
    const [machine, time] = [`10.0.0.${1 + day}`, hoursAgo(24 * (40 - day))];
    const reply = {
      ...JSON.parse(eveReply(time, ['cdn.example', 'A', '203.0.113.9'])),
      src_ip: machine,
    };
    const visit = requests(machine, 'site.example', '/app.js', time);
    return `${visit}${downloads(machine, { sha256: SHA256 }, time)}${JSON.stringify(reply)}\n`;
  });
  await team.analyst.upload(days.join(''));
  expect(Object.keys(await team.held(list))).toEqual(['203.0.113.9', pages[0], SHA256]);
});

test('a cleared address is cut out of a block, and comes back when that is taken back', async () => {
  await team.report(['203.0.113.8/30']);
  const list = await team.create();
  await team.classify('203.0.113.9', 'non_malicious');
  expect(await team.lines(list, 'addresses')).toEqual(['203.0.113.10/31', '203.0.113.8']);
  await team.classify('203.0.113.9', 'unknown');
  expect(await team.lines(list, 'addresses')).toEqual(['203.0.113.8/30']);
});

test('strict markings need an explicit choice, even once an analyst has classified the value', async () => {
  for (const tlp of ['amber', 'amber+strict', 'red']) {
    await team.report([`${tlp.replace('+', '-')}.example`], { Tag: [{ name: `tlp:${tlp}` }] });
  }
  await team.classify('red.example', 'malicious');
  expect(await team.lines(await team.create())).toEqual(['amber.example']);

  const list = await team.create({ maxTlp: 'red' });
  expect(await team.lines(list)).toHaveLength(3);
  await team.admin.call('PUT /api/v1/lists/:id', { id: list.id, maxTlp: 'green' });
  expect(await team.lines(list)).toEqual([]);
});
