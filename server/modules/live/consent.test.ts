import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { answered, startConnected, useProviders } from '#testing/live.ts';

const EDIT = 'POST /api/v1/live-sources/:name';

let instance, internet;
beforeAll(async () => void ({ instance, internet } = await startConnected()));
afterAll(() => instance.stop());
beforeEach(() => internet.reset());

async function tryEverything({ admin: client, ...rest }) {
  await useProviders(client, ['rdap', 'crt.sh', 'mnemonic', 'live-dns', 'live-tls', 'live-page']);
  await client.call(EDIT, { name: 'cisa-kev', enabled: true });
  await client.call('POST /api/v1/inventory/seeds', { values: ['quiet.example'] });
  await client.request('GET /pt/v2/dns/passive', { query: 'quiet.example' });
  await client.request('GET /pt/v2/whois', { query: 'quiet.example' });
  for (const touch of [false, true]) {
    await client.request('POST /api/v1/answers', { query: 'quiet.example', touch, anyway: true });
    await client.request('POST /api/v1/answers', { query: 'quiet.example', touch });
  }
  for (const name of ['crt.sh', 'live-dns']) await client.call(`${EDIT}/test`, { name });
  await client.request(`${EDIT}/run`, { name: 'cisa-kev' });
  await answered(rest);
  return (await client.call('GET /api/v1/outbound-log')).total + internet.calls();
}

describe('nothing is dialled', () => {
  test('before an admin has chosen, or after choosing stored data', async () => {
    const other = {
      ...instance,
      admin: await instance.addUser('admin@quiet.example', 'admin', 'Quiet'),
    };
    expect(await tryEverything(other)).toBe(0);
    await other.admin.call('PUT /api/v1/contact', { level: 'stored', feeds: true });
    expect(await tryEverything(other)).toBe(0);
    await other.admin.call('PUT /api/v1/contact', { level: 'target' });
    expect(await tryEverything(other)).toBeGreaterThan(0);
    await other.admin.call('PUT /api/v1/contact', { level: 'stored' });
  });

  test('with --offline, whatever was chosen', async () => {
    const offline = await startInstance({ outbound: internet.outbound, offline: true });
    await offline.admin.call('PUT /api/v1/contact', { level: 'target', feeds: true });
    expect(await tryEverything(offline)).toBe(0);
    await offline.stop();
  });
});
