import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { hoursAgo } from '#server/modules/lists/lists.fixture.ts';
import { newWatchers, OURS } from '#server/modules/look-alikes/look-alikes.fixture.ts';
import { outboundModule } from '#server/platform/outbound/module.ts';
import { answers } from '#testing/inventory.ts';
import { answered, ask, startConnected, useProviders } from '#testing/live.ts';
import { rdapDomain } from '#testing/stand-ins/replies.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';

const LURE = 'quillstone-login.example';
const TYPO = 'uillstone.example';
const FEED = 'POST /api/v1/live-sources/:name';

let instance, internet, web, team;
beforeAll(async () => void ({ instance, internet, web } = await startConnected()));
afterAll(() => instance.stop());
beforeEach(async () => {
  await team?.admin.call('PUT /api/v1/contact', { level: 'stored' });
  internet.reset();
  team = await newWatchers(instance);
});

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });
const isSeen = async (query) =>
  (await team.admin.call('GET /api/v1/seen', { query })).firstSeen !== null;

async function allow(level, providers) {
  await team.admin.call('PUT /api/v1/contact', { level });
  await useProviders(team.admin, providers);
}

async function statusOf(name) {
  const { searches } = await team.admin.call('GET /api/v1/look-alikes/watched');
  return searches.find(({ search }) => search === name);
}

/** Makes only these questions due, since they are put at one a second. */
async function askOnly(...subjects) {
  await instance.settled();
  const questions = instance.services.workspace.updateTable('lookAlikeQuestions');
  await questions.set({ dueAt: Date.now() + DAY_MS }).execute();
  await questions.set({ dueAt: 0 }).where('subject', 'in', subjects).execute();
}

const entry = (name, serial_number) => ({
  issuer_name: 'O=Example CA',
  name_value: name,
  common_name: name,
  serial_number,
  not_before: hoursAgo(5),
});

test('certificate search keeps only the hits, and says when it fails', async () => {
  await allow('stored', ['crt.sh']);
  await team.watch();
  expect(await statusOf('certificates')).toMatchObject({ health: 'held' });

  web.serve('/crt.sh/', FAULTS[401]);
  await allow('third-parties', ['crt.sh', 'live-dns']);
  await until(async () =>
    expect(await statusOf('certificates')).toMatchObject({ health: 'failing' }),
  );

  web.serve('/crt.sh/', { body: [entry(LURE, '0a'), entry('unrelated.example', '0b')] });
  await askOnly('quillstone');
  await until(async () => expect(await team.signs()).toEqual({ [LURE]: ['certificate'] }));
  expect(web.requestsTo('/crt.sh').at(-1).query.q).toBe('quillstone%');
  expect([await isSeen(LURE), await isSeen('unrelated.example')]).toEqual([true, false]);
  expect(await statusOf('permutations')).toMatchObject({ health: 'held' });
  expect(internet.dns.queries).toEqual([]);
});

test('of the new registrations only the hits are kept, also for a domain watched later', async () => {
  const name = 'new-domains';
  web.serve(`/${name}`, {
    body: `# Title: New\nunrelated.example\n${LURE}\nquillstöne.example\ninkwellpres.example\n`,
  });
  await allow('third-parties', []);
  await team.watch();
  await team.admin.call(FEED, { name, enabled: true });
  const hits = [LURE, 'xn--quillstne-67a.example'];
  expect(await team.names({ sign: 'registered-lately' })).toEqual(hits);
  expect([await isSeen('unrelated.example'), await isSeen('inkwellpres.example')]).toEqual([
    false,
    false,
  ]);

  await team.watch('inkwellpress.example');
  await until(async () => expect(await team.names()).toEqual(['inkwellpres.example', ...hits]));

  web.serve(`/${name}`, FAULTS['HTML with 200']);
  await team.admin.call(`${FEED}/run`, { name });
  expect(await team.names()).toHaveLength(3);
  expect(await statusOf(name)).toMatchObject({ health: 'failing' });
});

test('permutations are resolved, and Spoor’s own queries never count as seen or reached', async () => {
  const { zone, queries } = internet.dns;
  zone[TYPO] = { NS: ['ns.quickname.test'] };
  web.serve(`/registry/domain/${TYPO}`, { body: rdapDomain(TYPO, 'Quick Names') });
  await allow('target', []);
  await team.watch();
  await askOnly(TYPO, LURE);
  await useProviders(team.admin, ['live-dns', 'live-page', 'rdap']);
  await until(async () => expect(await team.alerts()).toEqual([`${TYPO} looks like ${OURS}`]));
  await until(() => expect(queries.map(({ name }) => name)).toContain(LURE));

  zone[TYPO].A = ['127.0.0.1'];
  await askOnly(TYPO);
  await until(async () => expect(await team.alerts()).toHaveLength(2));
  await answered(instance);
  expect(internet.site.requests).toEqual([]);
  const report = await team.admin.call('GET /api/v1/look-alikes/report', { name: TYPO });
  expect([report.registrar, await isSeen(TYPO)]).toEqual(['Quick Names', false]);

  // The sensor logs all of it, and what an analyst's click on "Fetch page" asked too.
  await ask(instance, team.analyst, TYPO, { touch: true });
  expect(internet.site.requests).toHaveLength(1);
  const now = new Date().toISOString();
  const logged = queries.map(({ name }) => asks('127.0.0.1', name, now)).join('');
  await team.analyst.upload(logged + answers([[LURE, 'A', '198.51.100.7']], now));
  expect(await team.signs()).toEqual({ [TYPO]: ['resolves'], [`ns1.${TYPO}`]: [] });
  expect([await isSeen(LURE), await isSeen(`ns1.${TYPO}`)]).toEqual([false, false]);

  await team.analyst.upload(asks('10.0.0.5', TYPO, new Date(Date.now() + 5000).toISOString()));
  expect(await team.rows({ name: TYPO })).toMatchObject([
    { signs: [{ sign: 'reached', values: ['10.0.0.5'] }, {}] },
  ]);
});

test('a registry that knows no such domain clears its old signs, but not today’s', async () => {
  await allow('third-parties', ['rdap']);
  await team.watch();
  await team.analyst.upload(
    answers([[TYPO, 'A', '198.51.100.8']], hoursAgo(240)) +
      answers([[LURE, 'A', '198.51.100.7']], hoursAgo(1)),
  );
  await answered(instance);
  expect(await team.signs()).toEqual({ [LURE]: ['resolves'], [TYPO]: [] });
});

test('a log that is imported a year late still leaves out Spoor’s own queries', async () => {
  const { services } = instance;
  const at = Date.now() - 365 * DAY_MS;
  const { tenantId } = team.admin.caller;
  await services.workspace.insertInto('ownQueries').values({ tenantId, name: LURE, at }).execute();
  for (const job of outboundModule.jobs) await job.run(services, null);

  await allow('stored', []);
  await team.watch();
  const then = new Date(at).toISOString();
  await team.analyst.upload(asks('127.0.0.1', LURE, then) + asks('10.0.0.5', TYPO, then));
  expect(await team.signs()).toEqual({ [TYPO]: ['reached'] });
});
