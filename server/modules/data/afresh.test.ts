import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { newTenant } from '#server/modules/attack-surface/tenant.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { newDayJob } from './afresh.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());
afterEach(() => vi.useRealTimers());

const inDays = (days) => new Date(Date.now() + days * DAY_MS).toISOString();

/** The services with one more follower, which does `work` on a new day. */
function withFollower(work) {
  const { services } = instance;
  const follow = async (_, __, { isNewDay }) => void (isNewDay && (await work()));
  const followers = [{ name: 'slow', startsAfresh: true, follow }];
  return { ...services, modules: [{ followers }, ...services.modules] };
}

test('a post alerts in the middle of a new day’s work', async () => {
  const user = await instance.addUser('a@night.example', 'admin', 'Night shift');
  await user.upload('c2[.]example\n');
  await instance.settled();

  const alerts = [];
  const services = withFollower(async () => {
    await user.upload(asks('10.0.0.3', 'c2.example', inDays(0)));
    const { results } = await user.call('GET /api/v1/alerts', {});
    alerts.push(...results.map(({ title }) => title));
  });
  await newDayJob.run(services, null);

  expect(alerts).toEqual(['10.0.0.3 looked up c2.example']);
  const { results } = await user.call('GET /api/v1/machines', {});
  expect(results.map(({ address }) => address)).toEqual(['10.0.0.3']);
});

test('a certificate expires with the days', async () => {
  const notAfter = inDays(2);
  const certificate = {
    timestamp: inDays(0),
    host: 'a.example.com',
    port: '443',
    probe_status: true,
    tls_version: 'tls13',
    subject_cn: 'a.example.com',
    issuer_cn: 'Example CA',
    not_after: notAfter,
    serial: '01',
  };
  const tenant = await newTenant(instance, [['example.com'], JSON.stringify(certificate)]);
  const titles = async () =>
    (await tenant.findings({ status: ['open'] })).map(({ title }) => title);
  const expired = `Certificate expired on ${notAfter.slice(0, 10)}`;
  expect(await titles()).not.toContain(expired);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * DAY_MS, shouldAdvanceTime: true });
  await instance.settled();
  expect(await titles()).toContain(expired);
});
