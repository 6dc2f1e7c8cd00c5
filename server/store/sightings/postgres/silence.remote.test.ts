import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { newDatabase } from '#testing/engine.ts';
import { connectToNodes, nodeUrls } from './nodes.ts';

/** Other tests share the server, so what is stopped to silence a whole node is a relay before it. */
const RELAY = `
  const net = require('node:net');
  const server = net.createServer((near) => {
    const far = net.connect(Number(process.argv[1]), '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => {});
    near.pipe(far).pipe(near);
  });
  server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`;
const SILENT = { code: 'unavailable', message: expect.stringContaining('stopped answering') };

async function connection(url) {
  const nodes = await connectToNodes(url);
  const client = await nodes.connect();
  onTestFinished(async () => {
    client.release();
    await nodes.end();
  });
  return client;
}

test('a query that is only slow is waited for', async () => {
  const client = await connection(await newDatabase());
  expect((await client.query('select pg_sleep(7)', [])).rows).toHaveLength(1);
});

test('a node that goes silent makes the store unavailable', async () => {
  const url = new URL(nodeUrls(await newDatabase()).at(-1));
  const relay = spawn(process.execPath, ['-e', RELAY, url.port]);
  onTestFinished(() => void relay.kill('SIGKILL'));
  url.port = String(await once(relay.stdout, 'data')).trim();
  const client = await connection(url.href);

  relay.kill('SIGSTOP');
  await expect(client.query('select 1', [])).rejects.toMatchObject(SILENT);
});

test('so does a stopped process of a PostgreSQL that still takes connections', async ({ skip }) => {
  const client = await connection(await newDatabase());
  const [{ pid, version }] = (await client.query('select pg_backend_pid() as pid, version()', []))
    .rows;
  skip(!version.startsWith('PostgreSQL'), 'A cluster has no process for each session');

  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void process.kill(pid, 'SIGCONT'));
  await expect(client.query('select 1', [])).rejects.toMatchObject(SILENT);
});
