import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { queueDueUpdates } from '#server/modules/live/feeds/updates.ts';
import { kevCatalogue, nvdPage, nvdRecord, supportDates } from '#testing/cve-files.ts';
import { liveSource, startConnected } from '#testing/live.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';
import { feeds } from './registry.ts';

const EDIT = 'POST /api/v1/live-sources/:name';
const CVE = 'CVE-2024-0001';
const [OLD, NEW] = ['1', '2'].map((digit) => `0000000${digit}-0000-4000-8000-000000000000`);

let instance, internet, web, admin;
const manifest = { [OLD]: { info: 'Old', timestamp: 100 }, [NEW]: { info: 'New', timestamp: 200 } };

function mispReply({ path }) {
  if (path.endsWith('manifest.json')) return { body: manifest };
  const uuid = path.slice(-41, -5);
  const Attribute = [{ type: 'domain', value: `event-${uuid[7]}.example`, to_ids: true }];
  return { body: { Event: { uuid, date: '2024-01-01', ...manifest[uuid], Attribute } } };
}

const PUBLISHED = {
  'cisa-kev': ({ headers }) =>
    headers['if-none-match'] === '"v1"'
      ? { status: 304 }
      : { headers: { etag: '"v1"' }, body: kevCatalogue([CVE]) },
  epss: {
    body: gzipSync(
      `#model_version:v1,score_date:2024-05-01T00:00:00+0000\ncve,epss,percentile\n${CVE},0.5,0.9\n`,
    ),
  },
  nvd: { body: gzipSync(nvdPage(nvdRecord(CVE, 9.8))) },
  'endoflife-date': { body: supportDates('example:server', { 1: '2023-05-01' }) },
  attack: {
    body: {
      type: 'bundle',
      objects: [
        {
          type: 'intrusion-set',
          id: `intrusion-set--${OLD}`,
          name: 'Grey Heron',
          x_mitre_version: '1.0',
        },
      ],
    },
  },
  'misp-galaxy': { body: { type: 'threat-actor', values: [{ uuid: NEW, value: 'Blue Heron' }] } },
  'misp-warninglists': ({ path }) => ({
    body: { name: path, version: 1, type: 'hostname', list: ['dyn.example'] },
  }),
  'circl-osint': mispReply,
  threatfox: {
    body: {
      query_status: 'ok',
      data: [{ ioc: 'fox.example', ioc_type: 'domain', malware_printable: 'Reedpipe' }],
    },
  },
  urlhaus: {
    body:
      '# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter\n' +
      '"1","2024-02-04 23:30:00","http://haus.example/a","online","","malware_download","","",""\n',
  },
  'ip-to-as': { body: gzipSync('192.0.2.0\t192.0.2.255\t64496\tNL\tEXAMPLE-NET\n') },
  'new-domains': { body: 'unrelated.example\nquillstone-login.example\n' },
  tranco: ({ path }) => ({
    body: path.includes('daily_list_id') ? 'X5Y7N' : '1,first.example\r\n2,second.example\r\n',
  }),
};

async function update(name) {
  await admin.call(`${EDIT}/run`, { name });
  await instance.settled();
  return liveSource(admin, name);
}
const isListed = async (query) =>
  (await admin.call('GET /pt/v2/articles/indicator', { query })).articles?.length ?? 0;

async function whatIsStored() {
  const { reference } = instance.services;
  const counts = {};
  for (const { name } of await reference.introspection.getTables()) {
    counts[name] = (await reference.selectFrom(name).selectAll().execute()).length;
  }
  return counts;
}

function publish() {
  internet.reset();
  for (const [name, reply] of Object.entries(PUBLISHED)) web.serve(`/${name}`, reply);
}

beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected());
});
afterAll(() => instance.stop());
beforeEach(publish);

test('the recommended choice starts the keyless feeds, and the others start when switched on', async () => {
  await admin.call('POST /api/v1/look-alikes/watched', { domain: 'quillstone.example' });
  await instance.settled();
  await admin.call('PUT /api/v1/contact', { level: 'third-parties', feeds: true });
  await instance.settled();
  const others = ['threatfox', 'urlhaus', 'tranco'];
  expect(others.flatMap((name) => web.requestsTo(`/${name}`))).toEqual([]);
  for (const name of others) {
    await admin.call(EDIT, {
      name,
      enabled: true,
      acceptTerms: true,
      key: name === 'tranco' ? undefined : 'k3y',
    });
  }
  await instance.settled();

  for (const { name } of feeds) {
    const { health, error, lastResult, nextRunAt } = await liveSource(admin, name);
    expect
      .soft({ health, error, lastResult }, name)
      .toEqual({ health: 'ok', error: null, lastResult: expect.stringMatching(/\d new/) });
    expect.soft(Date.parse(nextRunAt), name).toBeGreaterThan(Date.now());
  }
  expect(web.requestsTo('/nvd/nvdcve-2.0-2002.json.gz')).toHaveLength(1);
  expect(web.requestsTo('/urlhaus')[0].path).toBe('/urlhaus/k3y/recent.csv');
  expect(web.requestsTo('/threatfox')).toMatchObject([
    { headers: { 'auth-key': 'k3y' }, body: '{"query":"get_iocs","days":7}' },
  ]);
  expect([await isListed('fox.example'), await isListed('event-1.example')]).toEqual([1, 1]);
  expect(
    (await admin.call('GET /pt/v2/enrichment', { query: '192.0.2.9' })).autonomousSystemNumber,
  ).toBe(64496);
  expect(await admin.call('GET /api/v1/popularity', { query: 'www.second.example' })).toEqual({
    domain: 'second.example',
    rank: 2,
  });
});

test('later runs fetch only what has changed', async () => {
  manifest[NEW].timestamp++;
  for (const name of ['nvd', 'circl-osint', 'tranco', 'threatfox']) await update(name);
  expect((await update('cisa-kev')).lastResult).toBe('Nothing new');
  expect(web.requests.map(({ path }) => path)).toEqual([
    '/nvd/nvdcve-2.0-modified.json.gz',
    '/circl-osint/manifest.json',
    `/circl-osint/${NEW}.json`,
    '/tranco/daily_list_id',
    '/threatfox',
    '/cisa-kev',
  ]);
  expect(web.requests.at(-2).body).toContain('"days":1');
  expect(web.requests.at(-1).headers['if-none-match']).toBe('"v1"');
});

test('a feed runs when its time has come, and is stale once it has missed several', async () => {
  const row = instance.services.workspace.updateTable('liveSources').where('name', '=', 'epss');
  await row.set({ lastSuccessAt: 1, nextRunAt: 2 }).execute();
  expect((await liveSource(admin, 'epss')).health).toBe('stale');
  await queueDueUpdates(instance.services);
  await instance.settled();
  expect(web.requests.map(({ path }) => path)).toEqual(['/epss']);
  expect((await liveSource(admin, 'epss')).health).toBe('ok');
});

test('ThreatFox’s word for nothing is no failure', async () => {
  web.serve('/threatfox', {
    body: { query_status: 'no_result', data: 'Your query did not yield any results' },
  });
  expect(await update('threatfox')).toMatchObject({ health: 'ok', lastResult: 'Nothing new' });
});

test('ThreatFox is asked for fewer days when a week is too much, and the gap is named', async () => {
  const row = instance.services.workspace
    .updateTable('liveSources')
    .where('name', '=', 'threatfox');
  await row.set({ lastSuccessAt: 1 }).execute();
  const replies = [{ status: 504 }, FAULTS['a cut-off body'], PUBLISHED.threatfox];
  web.serve('/threatfox', () => replies.shift());
  expect((await update('threatfox')).lastResult).toContain('only 1 of the last 7 days');
  expect(web.requests.map(({ body }) => JSON.parse(body).days)).toEqual([7, 3, 1]);
});

test('a feed fails when most of its records have changed their shape', async () => {
  const data = [...PUBLISHED.threatfox.body.data, { value: 'a.example' }, { value: 'b.example' }];
  web.serve('/threatfox', { body: { query_status: 'ok', data } });
  expect((await update('threatfox')).error).toContain('Most records cannot be read');
});

test('KEV comes from CISA’s mirror when its site refuses', async () => {
  web.serve('/cisa-kev', { status: 403 });
  web.serve('/mirror-of-kev', { body: kevCatalogue([CVE, 'CVE-2024-0002']) });
  expect(await update('cisa-kev')).toMatchObject({
    health: 'ok',
    lastResult: '2 read, 1 new; from CISA’s mirror',
  });
  web.serve('/mirror-of-kev', { status: 404 });
  expect((await update('cisa-kev')).error).toMatch(/HTTP 403.*mirror failed too.*HTTP 404/);
});

test('any URL is a feed, and a list that changes replaces its last edition', async () => {
  web.serve('/list', { body: 'gone.example\nstays.example\n' });
  await admin.call('POST /api/v1/feeds', {
    name: 'Partner',
    address: `${web.url}/list`,
    key: 'Bearer t',
  });
  await instance.settled();
  expect(web.requests[0].headers.authorization).toBe('Bearer t');
  expect(await isListed('gone.example')).toBe(1);

  web.serve('/list', { body: 'stays.example\nadded.example\n' });
  await update('Partner');
  const scoreOf = async (query) => (await admin.call('GET /pt/v2/reputation', { query })).score;
  const scores = await Promise.all(['gone.example', 'stays.example', 'added.example'].map(scoreOf));
  expect(scores).toEqual([0, 75, 75]);
  expect(
    (await admin.request('POST /api/v1/feeds', { name: 'NVD', address: web.url })).status,
  ).toBe(409);
});

test.each(Object.keys(FAULTS))('%s fails every feed, and the earlier data stays', async (fault) => {
  const before = await whatIsStored();
  const { outbound } = instance.services.config;
  const usual = outbound.timeoutMs;
  if (fault === 'timeout') outbound.timeoutMs = 20;
  web.serve('/', FAULTS[fault]);
  const startedAt = Date.now();
  const names = [...feeds.map((feed) => feed.name), 'Partner'];
  for (const name of names) await admin.call(`${EDIT}/run`, { name });
  await instance.settled();
  const { results } = await admin.call('GET /api/v1/live-sources');
  for (const name of names) {
    const { health, errorAt, lastSuccessAt } = results.find((source) => source.name === name);
    expect
      .soft([health, Date.parse(errorAt) >= startedAt, Date.parse(lastSuccessAt) < startedAt], name)
      .toEqual(['failing', true, true]);
  }
  outbound.timeoutMs = usual;
  expect(await whatIsStored()).toEqual(before);
});

test('a file that was cut before it was sent is a failure too, and the next good run mends it', async () => {
  const whole = gzipSync(
    nvdPage(...Array.from({ length: 50 }, (_, index) => nvdRecord(`CVE-2024-10${index + 10}`, 5))),
  );
  web.serve('/nvd', { body: whole.subarray(0, -60) });
  expect((await update('nvd')).health).toBe('failing');
  web.serve('/nvd', { body: whole });
  expect(await update('nvd')).toMatchObject({ health: 'ok', error: null });
});
