import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { spoor } from '#testing/command.ts';
import { startSquid } from '#testing/debian-servers.ts';
import { startConnected, useProviders } from '#testing/live.ts';
import { selfSigned } from '#testing/stand-ins/certificate.ts';
import { mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { startWeb } from '#testing/stand-ins/web.ts';

// Squid allows one name, which its hosts file puts on loopback, and refuses all else unresolved.
const [NAME, PUBLIC] = ['pdns.example', '192.0.3.1'];
const folder = mkdtempSync(join(tmpdir(), 'spoor-squid-'));
const identity = selfSigned(NAME);
let instance, internet, service, squid, proxy;

function fileOf(name, content) {
  writeFileSync(join(folder, name), content, { mode: 0o644 });
  return join(folder, name);
}

beforeAll(async () => {
  ({ instance, internet } = await startConnected());
  [service, squid] = [await startWeb(identity), await startSquid([NAME])];
  proxy = `127.0.0.1:${squid.port}`;
  await instance.admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: false });
  await useProviders(instance.admin, ['mnemonic']);
});
afterAll(async () => {
  await Promise.all([squid.stop(), instance.stop(), service.stop()]);
  rmSync(folder, { recursive: true });
});

/** What `spoor doctor` finds, with the service's authority known only by NODE_EXTRA_CA_CERTS. */
async function diagnose(env = {}) {
  const flags = [
    `--data=${instance.dataDir}`,
    `--dns-servers=${internet.dns.server}`,
    `--source-addresses=mnemonic=https://${NAME}:${service.port}`,
    `--extra-ca=${fileOf('other.pem', selfSigned('other.example').cert)}`,
  ];
  const trusted = fileOf('service.pem', identity.cert);
  const { stdout } = await spoor(['doctor', '--json', ...flags], {
    env: { HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: trusted, ...env },
  });
  const found = (name) => JSON.parse(stdout).find(({ check }) => check.endsWith(name));
  return { proxy: found('proxy').result, ...found('mnemonic') };
}

test('NO_PROXY keeps a name from the proxy', async () => {
  const { detail } = await diagnose({ NO_PROXY: 'localhost, .example' });
  expect(detail).toBe(`The name ${NAME} does not resolve.`);
});

test('a provider is reached by name through a Squid that allows only that name', async () => {
  internet.dns.zone[NAME] = { A: [PUBLIC] };
  service.serve('/', { body: { count: 1, data: [mnemonicRecord('example.com', '192.0.2.1')] } });
  expect(await diagnose()).toMatchObject({ proxy: 'ok', result: 'ok' });
});

test('a redirect to another host goes by its checked address, which this Squid refuses', async () => {
  internet.dns.zone['elsewhere.example'] = { A: [PUBLIC] };
  service.serve('/', { status: 302, headers: { location: 'https://elsewhere.example/' } });
  expect(await diagnose()).toMatchObject({
    proxy: 'failed',
    detail: `The proxy answered 403 for ${PUBLIC}:443.`,
  });
});
