import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readRemoteStore, saveRemoteStore } from '#server/platform/db/sightings-location.ts';
import { addAdmin, spawnServer, spoor } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { newDatabase } from '#testing/engine.ts';
import { nodeUrls } from './nodes.ts';

const log = (names, prefix = 'h') =>
  Array.from({ length: names }, (_, n) =>
    eveReply(1_709_290_800 + n, [`${prefix}${n}.far.example`, 'A', '192.0.2.1']),
  ).join('');

function newFolder() {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-remote-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  return dataDir;
}

/** A loopback relay to a new database, which the test can cut, or have lose a commit's answer. */
async function relayedDatabase() {
  const target = new URL(nodeUrls(await newDatabase()).at(-1));
  const sockets = new Set();
  const relay = { isCut: false, losesNextCommit: false };
  const server = createServer((near) => {
    if (relay.isCut) return near.destroy();
    const far = connect(Number(target.port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on('error', () => {}));
    near.on('data', (bytes) => {
      if (!relay.losesNextCommit || !bytes.includes('commit\0')) return;
      relay.losesNextCommit = false;
      far
        .unpipe(near)
        .once('data', () => [near, far].forEach((socket) => socket.destroy()))
        .resume();
    });
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());

  relay.url = target.href.replace(target.port, server.address().port);
  relay.cut = () => {
    relay.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  return relay;
}

test('with the store away, lookups fail plainly, the workspace goes on, and an import resumes', async () => {
  const [dataDir, relay] = [newFolder(), await relayedDatabase()];
  const asAdmin = await addAdmin(dataDir);
  const server = await spawnServer(dataDir, ['--sightings-url', relay.url]);
  onTestFinished(() => server.kill());
  const admin = asAdmin(server);
  await admin.upload(log(1, 'first'));

  relay.cut();
  const { status, body } = await admin.request('GET /pt/v2/dns/passive', {
    query: 'first0.far.example',
  });
  expect([status, body.message]).toEqual([
    503,
    expect.stringContaining('sightings store cannot be reached'),
  ]);
  const project = await admin.call('PUT /pt/v2/project', {
    name: 'Meanwhile',
    visibility: 'private',
  });
  await admin.call('PUT /pt/v2/artifact', { project: project.guid, query: 'first0.far.example' });
  expect(
    (await admin.call('GET /pt/v2/artifact', { project: project.guid })).artifacts,
  ).toHaveLength(1);
  await admin.call('GET /pt/v2/account/quota');
  await admin.call('GET /v0/workspace/tag/');
  const imported = admin.upload(log(50));
  await vi.waitFor(() => expect(server.output()).toContain('Waiting for the sightings store'), {
    timeout: 30_000,
  });

  Object.assign(relay, { isCut: false, losesNextCommit: true });
  expect(await imported).toMatchObject({ state: 'done', added: 50 });
  expect(relay.losesNextCommit).toBe(false);
  const { results } = await admin.call('GET /pt/v2/dns/passive', { query: '192.0.2.1' });
  expect(results.map(({ count }) => count)).toEqual(Array(51).fill(1));
});

test('a move is verified, goes on where it stopped, and mends a copy that differs', async () => {
  const [dataDir, url] = [newFolder(), await newDatabase()];
  const data = ['--data', dataDir];
  const lookUp = async () =>
    JSON.parse((await spoor(['lookup', '192.0.2.1', '--json', ...data])).stdout).records;
  await spoor(['import', '-', ...data], { input: log(3000) });
  const before = await lookUp();
  expect((await spoor(['lookup', '192.0.2.1', '--sightings-url', url, ...data])).stderr).toContain(
    'move-sightings',
  );

  const move = () => spoor(['move-sightings', '--sightings-url', url, ...data]);
  await move();
  // As a run that was cut off leaves it, with one table spoilt as well.
  saveRemoteStore(dataDir, { ...readRemoteStore(dataDir), inUse: false });
  const client = new pg.Client(nodeUrls(url).at(-1));
  await client.connect();
  await client.query(`delete from sightings where subject > 'nexample.far.h5'`);
  await client.query('update "sourceTotals" set records = 1').finally(() => client.end());

  expect(await move()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('sightings: 3,000 rows'),
  });
  rmSync(join(dataDir, 'sightings.db'));
  expect(await lookUp()).toEqual(before);
  const again = await spoor(['import', '-', '--json', ...data], { input: log(3001) });
  expect(JSON.parse(again.stdout)).toMatchObject({ known: 3000, added: 1 });

  const other = await spoor(['import', '-', '--sightings-url', url, '--data', newFolder()], {
    input: log(1),
  });
  expect(other.stderr).toContain('belongs to another data folder');
});
