import { afterAll, beforeAll, expect, test } from 'vitest';
import { CVES, OLD } from '#server/modules/attack-surface/flaws.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { scanOf } from '#testing/surface.ts';
import { retentionJob } from './retention.ts';
import { dropSources } from './source-jobs.ts';

let instance;
let teams = 0;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const today = () => new Date().toISOString();

async function newTeam() {
  const user = await instance.addUser(`a@${++teams}.example`, 'admin', `Team ${teams}`);
  await user.upload('c2[.]example\nlate[.]example\n');
  await user.upload(asks('10.0.0.1', 'c2.example'), { source: 'old' });
  await user.upload(asks('10.0.0.2', 'c2.example', today()), { source: 'new' });
  await instance.settled();
  const { results } = await user.call('GET /api/v1/sources', { filter: 'old' });
  const list = async (route) => (await user.call(route)).results;
  return {
    user,
    old: results[0].id,
    machines: async () => (await list('GET /api/v1/machines')).map(({ address }) => address).sort(),
    matches: async () =>
      Object.fromEntries(
        (await list('GET /api/v1/matches')).map(({ indicator, machines }) => [indicator, machines]),
      ),
  };
}

/** The services with one more follower, which does `work` when it starts afresh. */
function withFollower(work) {
  const { services } = instance;
  async function follow(_, changeLog) {
    for await (const { revised } of changeLog) if (revised) await work();
  }
  const followers = [{ name: 'slow', startsAfresh: true, follow }];
  return { ...services, modules: [{ followers }, ...services.modules] };
}

const DELETIONS = [
  ['the removal of a source', (services, id) => dropSources(services, [id])],
  [
    'retention',
    async (services, id) => {
      const source = services.workspace.updateTable('sources').where('id', '=', id);
      await source.set({ retentionDays: 30 }).execute();
      await retentionJob.run(services, null);
    },
  ],
];

test.each(DELETIONS)('a post is matched and alerts in the middle of %s', async (_, remove) => {
  const { user, old, machines, matches } = await newTeam();
  let meanwhile;
  const services = withFollower(async () => {
    const posted = await user.upload(asks('10.0.0.3', 'late.example', today()), { source: 'new' });
    const { results } = await user.call('GET /api/v1/alerts', { size: 1 });
    meanwhile = { warnings: posted.warnings, alert: results[0].title, matches: await matches() };
  });
  await remove(services, old);

  expect(meanwhile).toEqual({
    warnings: [expect.stringContaining('follow once that has ended')],
    alert: '10.0.0.3 looked up late.example',
    matches: { 'c2.example': ['10.0.0.2'], 'late.example': ['10.0.0.3'] },
  });
  expect(await machines()).toEqual(['10.0.0.2', '10.0.0.3']);
});

test.each(DELETIONS)('%s that is cut off is finished by the next run', async (_, remove) => {
  const { old, machines, matches } = await newTeam();
  const killed = withFollower(() => Promise.reject(new Error('killed')));
  await expect(remove(killed, old)).rejects.toThrow('killed');

  await remove(instance.services, old);
  expect(await machines()).toEqual(['10.0.0.2']);
  expect(await matches()).toEqual({ 'c2.example': ['10.0.0.2'] });
});

test.each(DELETIONS)(
  'a post in the middle of %s is not credited with a scan’s effects',
  async (_, remove) => {
    const { user, old } = await newTeam();
    await user.upload(CVES);
    await user.call('POST /api/v1/inventory/seeds', { values: ['corp.example'] });
    await instance.settled();
    let post, scan;
    const services = withFollower(async () => {
      post = await user.upload(asks('10.0.0.3', 'late.example', today()), { source: 'new' });
      expect(await user.call('GET /api/v1/imports/:id/effects', { id: post.id })).toMatchObject({
        partial: true,
      });
      scan = await user.upload(scanOf(0, { 'www.corp.example': OLD }));
    });
    await remove(services, old);

    const effects = await user.call('GET /api/v1/imports/:id/effects', { id: post.id });
    expect(effects.partial).toBe(true);
    expect(effects.results.map(({ what, total }) => [what, total])).toEqual([
      ['match', 1],
      ['alert', 1],
    ]);

    // The scan's alerts came after it had ended, and still go with it.
    const alerts = async () => (await user.call('GET /api/v1/alerts', { kind: 'finding' })).total;
    expect(await alerts()).toBeGreaterThan(0);
    await user.call('DELETE /api/v1/imports/:id', { id: scan.id });
    await instance.settled();
    expect(await alerts()).toBe(0);
  },
);
