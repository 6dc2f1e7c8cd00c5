import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { nmapHost, nmapPort, nmapRun } from '#testing/nmap-xml.ts';
import { workbook, zip } from '#testing/office-files.ts';
import { membersOf } from './archive.ts';

let instance;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const scan = (address) => nmapRun([nmapHost(address, [nmapPort(22)])]);
const portsOf = async (query) =>
  (await instance.viewer.call('GET /pt/v2/services', { query })).totalRecords;

test('an archive imports in one go, each file into its own source, and only once', async () => {
  const archive = zip({
    '../scans/a.xml': scan('192.0.2.1'),
    'logs/eve.json.gz': gzipSync(eveReply('2024-03-01T10:00:00Z', ['a.example', 'A', '192.0.2.1'])),
    'photo.jpg': Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 0, 1, 2]),
    'inner.zip': zip({ 'b.xml': scan('192.0.2.2') }),
    '__MACOSX/._a.xml': 'x',
    'logs/': '',
  });
  const first = await instance.analyst.upload(archive);
  expect(first).toMatchObject({ format: 'zip', source: 'nmap, suricata', read: 2, rejected: 2 });
  expect(first.rejections.map(({ position }) => position)).toEqual(['photo.jpg', 'inner.zip']);
  expect([await portsOf('192.0.2.1'), await portsOf('192.0.2.2')]).toEqual([1, 0]);

  expect(await instance.analyst.upload(archive)).toMatchObject({
    added: 0,
    warnings: [expect.stringContaining('already known')],
  });
});

test('a large file is unpacked through the disk, and leaves nothing there', async () => {
  const path = join(instance.dataDir, 'scratch');
  const sizes = [];
  const bytes = zip({ large: Buffer.alloc(5_000_000) });
  for await (const member of membersOf({ name: 'a.zip', bytes }, path)) {
    sizes.push(statSync((await member.unpack()).path).size);
  }
  expect([sizes, existsSync(path)]).toEqual([[5_000_000], false]);
});

test.each([
  ['a bomb', zip({ a: scan('192.0.2.4') }, { declaredSize: 2 ** 31 }), /expands more than 500/],
  ['one that hides its size', zip({ a: scan('192.0.2.4') }, { declaredSize: 9 }), /too many bytes/],
  ['one that is cut off', zip({ a: scan('192.0.2.4') }).subarray(0, 99), /damaged or cut off/],
  ['an empty one', zip({}), /holds no files/],
])('%s is refused', async (_, archive, reason) => {
  await expect(instance.analyst.upload(archive)).rejects.toThrow(reason);
  expect(await portsOf('192.0.2.4')).toBe(0);
});

test('a workbook is not taken for an archive', async () => {
  const detect = (file) => instance.analyst.call('POST /api/v1/imports/detect', {}, { file });
  expect((await detect(zip({ a: 'b' }))).archive).toBe(true);
  expect((await detect(workbook({ Sheet: [['example.com']] }))).archive).toBe(false);
});
