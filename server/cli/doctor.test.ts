import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { addAdmin, spoor } from '#testing/command.ts';
import { kevCatalogue } from '#testing/cve-files.ts';
import { startConnected, storedDns, TEST_KEY, useProviders } from '#testing/live.ts';
import { mnemonicRecord, otxRecord } from '#testing/stand-ins/replies.ts';

let instance, internet, web, admin, organization;
const doctor = (...flags) =>
  spoor(['doctor', '--data', instance.dataDir, '--org', organization, ...internet.flags, ...flags]);

async function results(...flags) {
  const { status, stdout } = await doctor('--json', ...flags);
  return {
    status,
    ...Object.fromEntries(JSON.parse(stdout).map(({ check, result }) => [check, result])),
  };
}

beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected());
  ({ organization } = await admin.call('GET /pt/v2/account'));
  await admin.call('PUT /api/v1/contact', { level: 'target', feeds: false });
  await useProviders(admin, ['mnemonic', 'otx', 'crt.sh', 'live-dns']);
  await admin.call('POST /api/v1/live-sources/:name', { name: 'cisa-kev', enabled: true });
  await admin.call('POST /api/v1/feeds', { name: 'partner', address: `${web.url}/list/s3cret` });
  await instance.settled();
});
afterAll(() => instance.stop());

beforeEach(() => {
  internet.reset();
  web.serve('/mnemonic/', {
    body: { count: 900, data: [mnemonicRecord('example.com', '192.0.2.1')] },
  });
  web.serve('/otx/', { body: { passive_dns: [otxRecord('example.com', '192.0.2.1')] } });
  web.serve('/cisa-kev', { body: kevCatalogue(['CVE-2024-0001']) });
  web.serve('/list/', { body: 'listed.example\n' });
});

test('it asks each source that is on once, touches no target, and stores nothing', async () => {
  expect(await results()).toMatchObject({
    status: 0,
    'integrity of sightings.db': 'ok',
    clock: 'ok',
    proxy: 'ok',
    mnemonic: 'ok',
    otx: 'ok',
    'crt.sh': 'warning',
    'cisa-kev': expect.stringMatching(/ok|warning/),
    partner: 'ok',
  });
  expect([web.requests.length, internet.calls()]).toEqual([5, 5]);
  expect(await storedDns(admin, 'example.com')).toEqual([]);
  expect((await admin.call('GET /pt/v2/articles')).totalRecords).toBe(0);
});

test('a changed shape, a wrong date, a message and a wrong clock fail, and no secret shows', async () => {
  const headers = { date: new Date(Date.now() - 3_600_000).toUTCString() };
  const ancient = {
    ...mnemonicRecord('example.com', '192.0.2.1'),
    createdTimestamp: 0,
    lastUpdatedTimestamp: 0,
  };
  web.serve('/', { headers, body: { renamed: [] } });
  web.serve('/mnemonic/', { headers, body: { count: 1, data: [ancient] } });
  web.serve('/otx/', {
    headers,
    body: {
      passive_dns: [
        { ...otxRecord('example.com', '192.0.2.1'), first: encodeURIComponent(TEST_KEY) },
      ],
    },
  });
  web.serve('/list/', { headers, body: 'Access denied, renew your token at vendor.example' });

  const { status, stdout, stderr } = await doctor();
  expect(status).toBe(1);
  for (const check of ['clock', 'mnemonic', 'otx', 'crt.sh', 'cisa-kev', 'partner']) {
    expect(stdout).toMatch(new RegExp(`^${check} +failed`, 'm'));
  }
  expect(stdout + stderr).not.toMatch(/marker-key|s3cret/);
});

test('nothing leaves with --offline, or at the level of stored data only', async () => {
  expect(await results('--offline')).toMatchObject({ status: 0, otx: 'skipped', clock: 'skipped' });
  await admin.call('PUT /api/v1/contact', { level: 'stored' });
  expect(await results()).toMatchObject({ status: 0, otx: 'skipped', partner: 'skipped' });
  expect(internet.calls()).toBe(0);
});

test('a proxy’s address that is refused is not repeated', async () => {
  const env = { SPOOR_PROXY: 'socks5://user:s3cret@127.0.0.1:1080' };
  const { stderr } = await spoor(['doctor', '--offline'], { env });
  expect(stderr).toContain(
    "'--proxy <url>' value from env 'SPOOR_PROXY' is invalid. Give an address",
  );
  expect(stderr).not.toContain('s3cret');
});

test('a damaged database is named', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-doctor-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  await addAdmin(dataDir);
  const file = openSync(join(dataDir, 'reference.db'), 'r+');
  writeSync(file, 'x'.repeat(8192), 8192);
  closeSync(file);

  const { status, stdout } = await spoor(['doctor', '--data', dataDir]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^integrity of workspace.db +ok[^]*^integrity of reference.db +failed/m);
});
