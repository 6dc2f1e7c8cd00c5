import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { answered, ask, useProviders } from '#testing/live.ts';
import { startInternet } from '#testing/stand-ins/internet.ts';
import { newTenant } from './tenant.fixture.ts';

const NAME = 'old.shop.example';
let internet, instance;

beforeAll(async () => {
  internet = await startInternet();
  instance = await startInstance({ outbound: internet.outbound });
});
afterAll(() => instance.stop().then(internet.stop));

test('deleting a dangling CNAME closes its finding, and a failing name server does not', async () => {
  const { zone } = internet.dns;
  const lead = await newTenant(instance, [[NAME]]);
  await useProviders(lead, ['live-dns']);
  await lead.call('PUT /api/v1/contact', { level: 'target' });
  await answered(instance);
  async function resolve() {
    const answers = await ask(instance, lead, NAME, { touch: true, again: true });
    return [answers['live-dns'].state, ...(await lead.statuses())];
  }

  const alias = { CNAME: ['left.azurewebsites.net'] };
  zone[NAME] = alias;
  expect(await resolve()).toEqual(['found', `${NAME} open`]);
  zone[NAME] = 'fail';
  expect(await resolve()).toEqual(['failed', `${NAME} open`]);
  delete zone[NAME];
  expect(await resolve()).toEqual(['empty', `${NAME} closed`]);
  zone[NAME] = alias;
  expect(await resolve()).toEqual(['found', `${NAME} open`]);
});

test('a domain with no TXT record at all lacks SPF and DMARC, unless it does not exist', async () => {
  const { zone } = internet.dns;
  zone['parked.example'] = { NS: ['ns1.example.net'] };
  const lead = await newTenant(instance, [['parked.example'], ['mistyped.example']]);
  await useProviders(lead, ['live-dns']);
  await lead.call('PUT /api/v1/contact', { level: 'target' });
  await answered(instance);
  async function mailRecords() {
    const { domains } = await lead.call('GET /api/v1/attack-surface/domains');
    return Object.fromEntries(domains.results.map(({ name, spf, dmarc }) => [name, [spf, dmarc]]));
  }

  expect(await mailRecords()).toEqual({
    'parked.example': ['missing', 'missing'],
    'mistyped.example': [null, null],
  });
  const { results } = await lead.call('GET /api/v1/attack-surface/findings');
  expect(results.map(({ certainty }) => certainty)).toEqual(['confirmed', 'confirmed']);

  zone['parked.example'].TXT = ['v=spf1 -all'];
  zone['_dmarc.parked.example'] = { TXT: ['v=DMARC1; p=none'] };
  await ask(instance, lead, 'parked.example', { touch: true, again: true });
  expect(await mailRecords()).toMatchObject({ 'parked.example': ['strict', 'weak'] });
});

test('a name that is gone is no failure of the handshakes, unless no host is reached', async () => {
  const lead = await newTenant(instance, [['gone.faded.example']]);
  const progress = async () => (await lead.call('GET /api/v1/discovery')).providers;
  await useProviders(lead, ['live-tls']);
  await lead.call('PUT /api/v1/contact', { level: 'target' });
  await expect.poll(progress, { timeout: 20_000 }).toMatchObject([{ answered: 0, failed: 1 }]);

  internet.dns.zone['www.faded.example'] = { A: ['127.0.0.1'] };
  await lead.call('POST /api/v1/inventory/seeds', { values: ['www.faded.example'] });
  await expect.poll(progress, { timeout: 20_000 }).toMatchObject([{ answered: 2, failed: 0 }]);
});

test('a host that hangs keeps no other host waiting', async () => {
  internet.dns.zone['a.hung.example'] = 'hang';
  const lead = await newTenant(instance, [['a.hung.example'], ['b.hung.example']]);
  await useProviders(lead, ['live-dns']);
  await lead.call('PUT /api/v1/contact', { level: 'target' });

  await expect
    .poll(async () => (await lead.call('GET /api/v1/discovery')).providers, { timeout: 20_000 })
    .toMatchObject([{ name: 'live-dns', answered: 1, waiting: 1, failed: 0 }]);
});
