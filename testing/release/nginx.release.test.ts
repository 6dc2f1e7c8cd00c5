// Needs Debian's nginx. It runs deploy/nginx.conf with only its ports and file paths changed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packageRoot } from '#server/platform/paths.ts';
import { spawnServer, spoor } from '#testing/command.ts';
import { httpsIdentity } from '#testing/https.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { dnsLog } from './support.ts';

const NAME = 'spoor.example.com';
const ORIGIN = `https://${NAME}`;
const ACCOUNT = { email: 'admin@acme.example', password: 'behind a proxy' };

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Returns a way to call the site through it. */
async function startNginx(upstreamPort) {
  const [folder, port] = [scratchFolder(), await freePort()];
  const { certFile, keyFile, send } = httpsIdentity(folder, NAME);
  const site = readFileSync(join(packageRoot, 'deploy', 'nginx.conf'), 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('127.0.0.1:8420', `127.0.0.1:${upstreamPort}`)
    .replace('/etc/ssl/certs/spoor.pem', certFile)
    .replace('/etc/ssl/private/spoor.key', keyFile);
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  const config = join(folder, 'nginx.conf');
  writeFileSync(
    config,
    `daemon off; master_process off; pid ${folder}/pid; events {}
     http { access_log off; ${spools.join(' ')}\n${site} }`,
  );
  const nginx = spawn('/usr/sbin/nginx', ['-e', 'stderr', '-c', config], { stdio: 'inherit' });
  await once(nginx, 'spawn');
  onTestFinished(() => nginx.kill() && once(nginx, 'exit'));
  await vi.waitFor(() => send(port, '/healthz'), 30_000);
  return (path, options) => send(port, path, options);
}

test('behind nginx, people sign in, upload and look up over HTTPS', async () => {
  const dataDir = scratchFolder();
  const adding = ['user', 'add', ACCOUNT.email, '--role', 'admin', '--password-stdin'];
  await spoor([...adding, '--data', dataDir], { input: ACCOUNT.password });
  const flags = ['--base-url', ORIGIN, '--trusted-proxies', '127.0.0.1'];
  const server = await spawnServer(dataDir, [...flags, '--offline', '--log-requests']);
  onTestFinished(() => server.kill());
  const send = await startNginx(await vi.waitFor(() => /"port":(\d+)/.exec(server.output())[1]));

  expect((await send('/data/sources')).text).toContain('<script');
  const signedIn = await send('/api/v1/session', {
    method: 'POST',
    headers: { origin: ORIGIN, 'x-forwarded-for': '203.0.113.7' },
    localAddress: '127.0.0.2',
    body: JSON.stringify(ACCOUNT),
  });
  const [cookie] = signedIn.headers['set-cookie'];
  expect(cookie).toContain('Secure');
  // Sign-in is throttled by this address: it is the client's own, not the proxy's or a claimed one.
  await vi.waitFor(() => expect(server.output()).toContain('"client":"127.0.0.2"'));

  const headers = { cookie: cookie.split(';')[0], origin: ORIGIN };
  const upload = { method: 'POST', headers, body: dnsLog(10_000, 100) };
  expect(upload.body.length, 'more than nginx admits by default').toBeGreaterThan(1024 ** 2);
  expect(JSON.parse((await send('/api/v1/imports?wait=true', upload)).text).read).toBe(10_000);
  expect((await send('/v2/dns/passive?query=10.0.0.0', { headers })).text).toContain(
    'mail.site-0.example',
  );
  expect(JSON.parse((await send('/api/v1/openapi.json', { headers })).text).servers).toEqual([
    { url: ORIGIN },
  ]);

  const foreign = { method: 'POST', headers: { ...headers, origin: 'https://other.example' } };
  expect((await send('/api/v1/backups', foreign)).status).toBe(403);
  expect((await send('/healthz', { headers: { host: 'other.example' } })).status).toBe(403);
});
