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
