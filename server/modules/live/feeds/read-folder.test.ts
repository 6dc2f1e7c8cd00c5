import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { liveSource } from '#testing/live.ts';
import { readFolder } from './read-folder.ts';
import { queueDueUpdates } from './updates.ts';

const line = (hour) => eveReply(`2024-03-01T0${hour}:00:00Z`, ['shop.example', 'A', '192.0.2.1']);
let instance, folder;

beforeAll(async () => {
  instance = await startInstance({ offline: true });
  folder = mkdtempSync(join(tmpdir(), 'spoor-watched-'));
});
afterAll(async () => {
  await instance.stop();
  rmSync(folder, { recursive: true, force: true });
});

async function timesSeen() {
  await queueDueUpdates(instance.services);
  await instance.settled();
  const { results } = await instance.analyst.call('GET /pt/v2/dns/passive', {
    query: 'shop.example',
  });
  return results[0]?.count;
}

test('a log is followed as it grows and rotates, and each line counts once', async () => {
  const log = join(folder, 'eve.json');
  writeFileSync(log, line(1) + line(2).slice(0, 40));
  writeFileSync(join(folder, 'suricata.log'), 'Engine started; rules from rules.example.com\n');
  await instance.operator.call('POST /api/v1/watched-folders', { name: 'edge', path: folder });
  await instance.settled();
  expect(await timesSeen()).toBe(1);
  expect((await liveSource(instance.admin, 'edge')).lastResult).toContain(
    '1 passed over, such as suricata.log',
  );

  appendFileSync(log, line(2).slice(40) + line(3));
  expect(await timesSeen()).toBe(3);

  mkdirSync(join(folder, '2024-03-01'));
  writeFileSync(
    join(folder, '2024-03-01', 'eve.json.gz'),
    gzipSync([1, 2, 3, 4].map(line).join('')),
  );
  writeFileSync(log, line(5));
  expect(await timesSeen()).toBe(5);
  expect((await instance.analyst.call('GET /pt/v2/articles')).totalRecords).toBe(0);
});

test('a file that can no longer be read is named until it is mended, while others are read', async () => {
  const [log, link] = [join(folder, 'eve.json'), join(folder, 'linked.json')];
  const error = async () => (await liveSource(instance.admin, 'edge')).error;
  writeFileSync(log, 'nothing but noise\n');
  await timesSeen();
  expect(await error()).toMatch(/^eve.json: It is in no format/);

  writeFileSync(join(folder, 'copy.json'), line(5));
  symlinkSync(join(folder, 'nowhere'), link);
  await timesSeen();
  expect(await error()).toMatch(/^2 files cannot be read, such as eve.json/);

  writeFileSync(log, line(5));
  await timesSeen();
  expect(await error()).toBe('linked.json: It is a link to nothing.');
  rmSync(link);
  expect(await timesSeen()).toBe(5);
  expect(await error()).toBeNull();
});

test('a folder that goes missing fails visibly, and its data stays', async () => {
  rmSync(folder, { recursive: true });
  expect(await timesSeen()).toBe(5);
  expect(await liveSource(instance.admin, 'edge')).toMatchObject({
    health: 'failing',
    error: 'There is no such folder.',
  });
  const { jobs } = await instance.operator.call('GET /api/v1/status');
  expect(jobs.filter((job) => job.error)).toMatchObject([
    { name: 'read-folder', state: 'failed', error: 'edge: There is no such folder.' },
  ]);
});

test('only the operator chooses folders, and never the data folder', async () => {
  const { operator, admin, dataDir } = instance;
  for (const path of ['logs', folder, dataDir]) {
    const { body } = await operator.request('POST /api/v1/watched-folders', {
      name: 'other',
      path,
    });
    expect(body.fields).toHaveProperty('path');
  }
  expect((await admin.request('DELETE /api/v1/live-sources/:name', { name: 'edge' })).status).toBe(
    403,
  );
});

test('a folder of reports gives articles, and a list among logs is passed over', async () => {
  const report = join(folder, '.reports/2021/2021-03-02 - Operation X/indicators');
  mkdirSync(report, { recursive: true });
  writeFileSync(join(report, 'domains.txt'), 'bad[.]example\n');
  mkdirSync(join(folder, '.mixed'));
  writeFileSync(join(folder, '.mixed/blocklist.txt'), 'stray.example\n');
  writeFileSync(join(folder, '.mixed/eve.json'), line(1));
  for (const name of ['reports', 'mixed']) {
    const path = join(folder, `.${name}`);
    await instance.operator.call('POST /api/v1/watched-folders', { name, path });
  }
  await instance.settled();

  const { articles } = await instance.analyst.call('GET /pt/v2/articles', {});
  expect(articles).toMatchObject([
    { title: 'Operation X', source: 'reports', publishedAt: '2021-03-02T00:00:00.000Z' },
  ]);
  expect((await liveSource(instance.admin, 'mixed')).lastResult).toContain('1 passed over');
});

test('a folder is read in turns, so that uploads need not wait for all of it', async () => {
  const address = join(folder, '.turns');
  mkdirSync(address);
  for (const hour of [1, 2]) writeFileSync(join(address, `${hour}.json`), line(hour));
  const source = { tenantId: 1, name: 'turns', kind: 'folder', address, stored: {} };
  const marks = new Map();

  expect(await readFolder(instance.services, source, marks, 0)).toMatchObject({ running: 1 });
  expect(marks.size).toBe(1);
  expect(await readFolder(instance.services, source, marks, 0)).toMatchObject({ running: 0 });
  expect(marks.size).toBe(2);
});
