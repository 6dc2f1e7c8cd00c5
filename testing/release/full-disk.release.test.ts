// The server runs on a small tmpfs in a mount namespace of its own, so this needs Linux's `unshare`.
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scaled } from '#bench/harness.ts';
import { addAdmin, BUILT, spawnServer } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { dnsLog, printFigures } from './support.ts';

const MOUNT_AND_RUN =
  'mount -t tmpfs -o size=96m tmpfs "$0" && cp -a "$1"/. "$0" && shift && exec "$@"';
const FULL = /disk that holds the data folder is full/;
const READS = scaled(1000);
const RECORDS = 10_000;
const SHOP = { query: 'shop.example' };

async function serveOnSmallDisk() {
  const [seed, dataDir] = [scratchFolder(), scratchFolder()];
  const adminOf = await addAdmin(seed);
  const unshare = ['unshare', '--map-root-user', '--mount', 'sh', '-c', MOUNT_AND_RUN];
  const server = await spawnServer(dataDir, ['--offline'], [...unshare, dataDir, seed, ...BUILT]);
  onTestFinished(() => server.kill('SIGKILL'));
  const admin = adminOf(server);
  await admin.upload(eveReply('2024-03-01T10:00:00Z', [SHOP.query, 'A', '192.0.2.2']));

  const disk = join('/proc', String(server.pid), 'root', dataDir);
  function fill(bytesLeft) {
    const { bavail, bsize } = statfsSync(disk);
    expect(bavail * bsize, 'the disk to fill is our small one').toBeLessThan(100 * 1024 ** 2);
    writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - bytesLeft));
  }
  return { admin, fill, makeRoom: () => rmSync(join(disk, 'ballast')) };
}

test('on a full disk edits are refused clearly, reads go on, and writes resume', async () => {
  const { admin, fill, makeRoom } = await serveOnSmallDisk();
  const tag = (query) => admin.request('POST /pt/v2/actions/tags', { query, tags: ['kept'] });
  const log = dnsLog(100, 100);
  fill(256 * 1024);

  const acknowledged = [];
  let reply;
  while (acknowledged.length < 5000) {
    const name = `host-${acknowledged.length}.example`;
    reply = await tag(name);
    if (reply.status !== 200) break;
    acknowledged.push(name);
  }
  const refusal = { status: 507, body: { message: expect.stringMatching(FULL) } };
  expect(reply).toMatchObject(refusal);
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(await admin.request('POST /api/v1/imports', {}, { file: log })).toMatchObject(refusal);
  for (let read = 0; read < READS; read++) {
    expect((await admin.call('GET /pt/v2/dns/passive', SHOP)).results).toHaveLength(1);
  }
  expect((await admin.call('GET /api/v1/status')).disk.freeBytes).toBeLessThan(64 * 1024);

  makeRoom();
  const resumed = await tag('after.example');
  expect(resumed.status).toBe(200);
  const imported = await admin.upload(log);
  expect(imported).toMatchObject({ state: 'done', read: 100 });
  const { results } = await admin.call('GET /pt/v2/actions/tags/search', { query: 'kept' });
  expect(results.map(({ focus }) => focus).sort()).toEqual(
    [...acknowledged, 'after.example'].sort(),
  );
  printFigures('A full disk', {
    'Edits acknowledged before the first refusal, all kept': acknowledged.length,
    'Lookups answered while it was full': READS,
    Refusal: `${reply.status} ${reply.body.message}`,
    'With room again': `an edit gave ${resumed.status}, and an import ended ${imported.state}`,
  });
});

test('an import that fills the disk says so, and can be repeated once there is room', async () => {
  const { admin, fill, makeRoom } = await serveOnSmallDisk();
  const log = dnsLog(RECORDS, RECORDS);
  fill(log.length + 512 * 1024);
  await expect(admin.upload(log, { source: 'cut' })).rejects.toThrow(FULL);
  expect((await admin.call('GET /api/v1/imports')).results[0].state).toBe('failed');
  expect((await admin.call('GET /pt/v2/dns/passive', SHOP)).results).toHaveLength(1);

  makeRoom();
  await admin.upload(log, { source: 'cut' });
  await admin.upload(log, { source: 'clean' });
  const { results } = await admin.call('GET /api/v1/sources');
  const [cut, clean] = ['cut', 'clean'].map((name) => results.find((each) => each.name === name));
  expect(cut.records).toBe(clean.records);
  expect(clean.records).toBeGreaterThanOrEqual(RECORDS);
}, 120_000);
