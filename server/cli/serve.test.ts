import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addAdmin, spawnServer, spoor } from '#testing/command.ts';
import { httpsIdentity } from '#testing/https.ts';
import { exposedIn, scratchFolder } from '#testing/scratch.ts';
import { readTlsIdentity } from './operations-options.ts';

test('with a certificate and its key, it serves HTTPS', async () => {
  const { certFile, keyFile, send } = httpsIdentity(scratchFolder(), 'localhost');
  const server = await spawnServer(scratchFolder(), ['--tls-cert', certFile, '--tls-key', keyFile]);
  onTestFinished(() => server.kill());
  expect(server.url).toMatch(/^https:/);
  expect((await send(new URL(server.url).port, '/healthz')).status).toBe(200);
});

test('a missing or mismatched key is refused by name', () => {
  const [ours, other] = [1, 2].map(() => httpsIdentity(scratchFolder(), 'localhost'));
  expect(() => readTlsIdentity({ tlsCert: ours.certFile })).toThrow('Give both');
  const mismatched = { tlsCert: ours.certFile, tlsKey: other.keyFile };
  expect(() => readTlsIdentity(mismatched)).toThrow(/--tls-key must be.*mismatch/);
});

test('it logs no secret, keeps its files private, and answers an edit under way at SIGTERM', async () => {
  const dataDir = scratchFolder();
  chmodSync(dataDir, 0o755);
  const adminOf = await addAdmin(dataDir);
  const server = await spawnServer(dataDir, ['--log-requests']);
  onTestFinished(() => server.kill('SIGKILL'));
  const { call, headers } = adminOf(server);
  await call('GET /pt/v2/dns/passive', { query: 'confidential.example' });
  expect((await spoor(['backup', '--data', dataDir])).stdout).toContain('Backed up to');
  expect(exposedIn(dataDir)).toEqual([]);

  const edit = request(`${server.url}/pt/v2/actions/tags`, {
    method: 'POST',
    agent: false,
    headers: { ...headers, expect: '100-continue' },
  });
  await once(edit, 'continue');
  const exited = server.kill('SIGTERM');
  await vi.waitUntil(() => server.output().includes('Stopping'), 30_000);
  edit.end(JSON.stringify({ query: 'confidential.example', tags: ['late'] }));
  const [reply] = await once(edit, 'response');
  expect(reply.resume().statusCode).toBe(200);
  expect(await exited).toEqual([0, null]);

  const entries = server
    .output()
    .match(/^\{.*/gm)
    .map((line) => JSON.parse(line));
  expect(entries).toContainEqual(
    expect.objectContaining({ route: 'GET /pt/v2/dns/passive', status: 200 }),
  );
  expect(server.output()).not.toContain('confidential');
  expect(server.output()).not.toContain(headers.authorization.slice('Basic '.length));
});
