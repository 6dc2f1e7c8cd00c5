import { afterAll, beforeAll, expect, test } from 'vitest';
import { daysAgo, mispEvent } from '#server/importers/intel/intel.fixture.ts';
import { asks, connects, requests } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';

const at = (time) => `2024-02-10T${time}Z`;
const [FIRST, SECOND] = ['10.0.0.9', '10.0.0.2'];
const both = (line) => line(FIRST) + line(SECOND);

let instance;
let id;
beforeAll(async () => {
  instance = await startInstance();
  const { upload, call } = instance.analyst;
  await upload(
    asks(FIRST, 'too-early.example', at('09:54:59')) +
      asks(FIRST, 'mail.example', at('09:58:00')) +
      requests(FIRST, 'blog.example', '/a.exe', at('10:00:00')) +
      asks(FIRST, 'listed.example', at('10:00:30')) +
      asks(FIRST, 'stage2.example', at('10:01:00')) +
      asks(FIRST, 'stage2.example', at('10:02:00')) +
      requests(SECOND, 'blog.example', '/a.exe', at('11:00:00')) +
      asks(SECOND, 'stage2.example', at('15:00:00')) +
      both((machine) => connects(machine, '203.0.113.7', at('16:00:00'))) +
      ['listed.example', 'www.google.com', 'intranet.example', 'habit.example']
        .map((name) => both((machine) => asks(machine, name, at('12:00:00'))))
        .join('') +
      asks(FIRST, 'habit.example', '2023-11-01T00:00:00Z') +
      asks('10.0.0.3', 'intranet.example') +
      asks('10.0.0.4', 'intranet.example') +
      asks('10.0.0.4', 'stage2.example', at('18:00:00')),
  );
  await upload(
    mispEvent(
      1,
      [
        ['url', 'http://blog.example/a.exe'],
        ['domain', 'listed.example'],
      ],
      { date: daysAgo(1) },
    ),
  );
  [{ id }] = (await call('GET /api/v1/matches', { filter: 'a.exe' })).results;
});
afterAll(() => instance.stop());

test('a story has the earliest machine first, five minutes around it, and rare shared hosts', async () => {
  const { story, sharedHosts, summary } = await instance.analyst.call('GET /api/v1/matches/:id', {
    id,
  });
  expect(story).toMatchObject([
    {
      address: FIRST,
      firstSeen: '2024-02-10T10:00:00.000Z',
      events: [
        { name: 'mail.example', isMatch: false },
        { url: 'http://blog.example/a.exe', isMatch: true },
        { name: 'listed.example', isMatch: false, verdict: 'malicious' },
        { name: 'stage2.example', repeats: 2, verdict: '' },
      ],
    },
    { address: SECOND, events: [{ isMatch: true }] },
  ]);
  expect(sharedHosts).toMatchObject([
    { host: '203.0.113.7', otherMachines: [] },
    { host: 'stage2.example', machines: [SECOND, FIRST], otherMachines: ['10.0.0.4'] },
  ]);
  expect(summary).toContain('hxxp://blog[.]example/a.exe was seen on 2 machines.');
  expect(summary).toContain('- stage2[.]example: 2 machines, and also 10.0.0.4');
});

test('a match becomes one project, whose machines stay hidden if it goes public', async () => {
  const { analyst, stranger } = instance;
  const { guid: project } = await analyst.call('POST /api/v1/matches/:id/project', { id });
  const again = await analyst.call('POST /api/v1/matches/:id/project', { id });
  expect(again).toEqual({ guid: project, created: false });

  const read = async (user) => ({
    artifacts: (await user.call('GET /api/v1/projects/:project/artifacts', { project })).results
      .map(({ query }) => query)
      .sort(),
    notes: (await user.call('GET /api/v1/projects/:project/notes', { project })).results,
  });
  expect(await read(analyst)).toMatchObject({
    artifacts: [
      SECOND,
      FIRST,
      '203.0.113.7',
      'blog.example',
      'http://blog.example/a.exe',
      'stage2.example',
    ],
    notes: [
      { text: expect.stringContaining('was seen on 2 machines') },
      { text: expect.stringContaining('10:01:00   10.0.0.9  DNS query: stage2[.]example ×2') },
    ],
  });

  const exported = { project, format: 'blocklist' };
  const { text: blocklist } = await analyst.request(
    'GET /api/v1/projects/:project/export',
    exported,
  );
  expect(blocklist.trim().split('\n').sort()).toEqual([
    '# TLP:AMBER',
    '203.0.113.7',
    'http://blog.example/a.exe',
    'stage2.example',
  ]);

  await analyst.call('POST /pt/v2/project', { project, visibility: 'public' });
  expect(JSON.stringify(await read(stranger))).not.toContain('10.0.0.');
});
