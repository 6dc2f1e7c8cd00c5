import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ask, liveSource, startConnected, storedDns, useProviders } from '#testing/live.ts';
import { mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';
import { providers } from './registry.ts';

const [NAME, ADDRESS] = ['known.example', '198.51.100.1'];
const thirdParties = providers.filter(({ party }) => party === 'provider');
const names = thirdParties.map(({ name }) => name);

let instance, internet, admin;

beforeAll(async () => {
  ({ instance, internet, admin } = await startConnected());
  await admin.call('PUT /api/v1/contact', { level: 'target' });
  await useProviders(admin, names);
  internet.web.serve('/mnemonic/', { body: { count: 1, data: [mnemonicRecord(NAME, ADDRESS)] } });
  await ask(instance, admin, NAME);
});
afterAll(() => instance.stop());

async function impatiently(work) {
  const { outbound } = instance.services.config;
  const usual = outbound.timeoutMs;
  outbound.timeoutMs = 100;
  return work().finally(() => (outbound.timeoutMs = usual));
}

async function askAll(name, address) {
  const [ofName, ofAddress] = await Promise.all(
    [name, address].map((query) => ask(instance, admin, query, { again: true })),
  );
  return { ...ofAddress, ...ofName };
}

function expectedState(fault, { key }) {
  if (fault === '429') return 'rate-limited';
  return fault === '401' && key ? 'needs-key' : 'failed';
}

// A 429 pauses the providers, so it comes last.
const faults = [...Object.keys(FAULTS).filter((fault) => fault !== '429'), '429'];

test('a target that hangs, or a WHOIS server, is a failure', async () => {
  Object.assign(internet.dns.zone, {
    'silent.example': 'hang',
    'shop.example': { A: ['127.0.0.1'] },
  });
  internet.site.serve('/', FAULTS.timeout);
  await useProviders(admin, ['rdap', 'live-dns', 'live-tls', 'live-page']);
  const [silent, shop, whois] = await impatiently(() =>
    Promise.all([
      ask(instance, admin, 'silent.example', { touch: true }),
      ask(instance, admin, 'shop.example', { touch: true }),
      ask(instance, admin, 'silent.test'),
    ]),
  );
  for (const answer of [silent['live-dns'], silent['live-tls'], shop['live-page'], whois.rdap]) {
    expect(answer).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('did not answer'),
    });
  }
  await useProviders(admin, names);
});

test.each(faults)('%s is shown by every provider, and erases nothing', async (fault) => {
  internet.web.serve('/', FAULTS[fault]);
  const asking = () => askAll(NAME, ADDRESS);
  const answers = await (fault === 'timeout' ? impatiently(asking) : asking());
  const { results: sources } = await admin.call('GET /api/v1/live-sources');
  for (const provider of thirdParties) {
    const { name } = provider;
    const state = expectedState(fault, provider);
    expect.soft(answers[name], name).toMatchObject({ state, message: expect.any(String) });
    expect.soft(sources.find((source) => source.name === name).health, name).toBe('failing');
  }

  expect(await storedDns(admin, NAME)).toEqual([`A ${ADDRESS}`]);
  const stored = await admin.request('GET /pt/v2/dns/passive', { query: NAME });
  expect(stored.body.totalRecords).toBe(1);
  expect(stored.headers.get('x-spoor-incomplete')).toContain('mnemonic');
  for (const route of ['whois', 'ssl-certificate/history', 'enrichment/subdomains']) {
    const { status, body } = await admin.request(`GET /pt/v2/${route}`, { query: NAME });
    expect.soft([status, body.code], route).toEqual([503, 'unavailable']);
  }
});

test('Retry-After holds a provider’s whole queue back, and the wait is shown', async () => {
  const before = internet.web.requestsTo('/crt.sh').length;
  const { results } = await admin.call('POST /api/v1/answers', { query: 'later.example' });
  const { state, expectedAt } = results.find(({ provider }) => provider === 'crt.sh');
  expect(state).toBe('queued');
  expect(Date.parse(expectedAt)).toBeGreaterThan(Date.now() + 60_000);
  expect((await liveSource(admin, 'crt.sh')).waiting).toBe(2);
  expect(internet.web.requestsTo('/crt.sh')).toHaveLength(before);
});

test('after all those failures, no reply and no file holds a key', async () => {
  const replies = [
    await admin.call('GET /api/v1/live-sources'),
    await admin.call('GET /api/v1/outbound-log', { size: 1000 }),
    await admin.call('GET /api/v1/answers', { query: ADDRESS }),
    await admin.call('GET /pt/v2/account/sources'),
  ];
  const files = readdirSync(instance.dataDir).filter((name) => name.includes('.db'));
  const contents = files.map((name) => readFileSync(join(instance.dataDir, name), 'latin1'));
  expect(contents.join()).toContain('known.example');
  expect(
    [JSON.stringify(replies), ...contents].filter((text) => text.includes('marker-key')),
  ).toEqual([]);
});
