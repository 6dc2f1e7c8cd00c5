import { rmSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { readValue } from '#contract/values/values.ts';
import { makeConfig } from '#server/platform/config.ts';
import { startServer } from '#server/serve.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { startInstance } from '#testing/instance.ts';
import {
  answered,
  ask,
  liveSource,
  startConnected,
  storedDns,
  useProviders,
} from '#testing/live.ts';
import { crtShRecord, mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';
import { requestAnswers } from './requests.ts';

const EDIT = 'POST /api/v1/live-sources/:name';
const ADDRESS = '198.51.100.1';

let instance, internet, web, admin, analyst;

const resolving = ({ path }) => ({
  body: { count: 1, data: [mnemonicRecord(path.split('/').at(-1), ADDRESS)] },
});
const askedOfMnemonic = () =>
  web.requestsTo('/mnemonic/').map(({ path }) => path.split('/').at(-1));
const choose = (level, feeds = false) => admin.call('PUT /api/v1/contact', { level, feeds });

beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected());
  ({ analyst } = instance);
});
afterAll(() => instance.stop());
beforeEach(() => {
  internet.reset();
  web.serve('/mnemonic/', resolving);
});

describe('asking third parties', () => {
  beforeAll(async () => {
    await choose('third-parties');
    await useProviders(admin, ['mnemonic', 'live-dns']);
  });

  test('a script’s lookup waits for the answer, which then stands, and the log says why it left', async () => {
    for (let times = 0; times < 2; times++) {
      const { results } = await analyst.call('GET /pt/v2/dns/passive', {
        query: 'once.example',
        timeout: 60,
      });
      expect(results).toMatchObject([{ resolve: ADDRESS, source: ['mnemonic'] }]);
    }
    expect(askedOfMnemonic()).toEqual(['once.example']);
    expect(
      (await admin.call('GET /api/v1/outbound-log', { filter: 'once' })).results,
    ).toMatchObject([
      { service: 'mnemonic', subject: 'once.example', reason: `API lookup by ${analyst.email}` },
    ]);
    expect(await storedDns(instance.stranger, 'once.example')).toEqual([]);
  });

  test('timeout=0 and other sources hold it to stored data', async () => {
    await analyst.call('GET /pt/v2/dns/passive', { query: 'held.example', timeout: 0 });
    await analyst.call('GET /pt/v2/dns/passive', { query: 'held.example', sources: 'zeek' });
    await answered(instance);
    expect(internet.calls()).toBe(0);
  });

  test('a script that will not wait any longer is told so, and finds the answer later', async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    web.serve('/mnemonic/', (request) => released.then(() => resolving(request)));
    const { status, body } = await analyst.request('GET /pt/v2/dns/passive', {
      query: 'slow.example',
      timeout: 0.05,
    });
    expect([status, body.message]).toEqual([
      503,
      expect.stringContaining('mnemonic: no answer yet'),
    ]);
    release();
    await answered(instance);
    expect(await storedDns(analyst, 'slow.example')).toEqual([`A ${ADDRESS}`]);
  });

  test('people are asked for ahead of monitors', async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    web.serve('/mnemonic/first', (request) => released.then(() => resolving(request)));
    const values = ['first.example', 'second.example'].map(readValue);
    await requestAnswers(instance.services, {
      ...admin.caller,
      values,
      priority: 'monitor',
      reason: 'Monitor',
    });
    await expect.poll(askedOfMnemonic, { timeout: 20_000 }).toEqual(['first.example']);
    await analyst.call('GET /pt/v2/dns/passive', { query: 'person.example', timeout: 60 });
    release();
    await answered(instance);
    expect(askedOfMnemonic()).toEqual(['first.example', 'person.example', 'second.example']);
  });

  test('a rate-limited question is asked again when the provider says', async () => {
    const overQuota = {
      status: 402,
      body: { data: null, metaData: { millisUntilResourcesAvailable: 20 } },
    };
    web.serve('/mnemonic/', (request) =>
      askedOfMnemonic().length === 1 ? overQuota : resolving(request),
    );
    const { totalRecords } = await analyst.call('GET /pt/v2/dns/passive', {
      query: 'quota.example',
      timeout: 60,
    });
    expect([totalRecords, askedOfMnemonic().length]).toEqual([1, 2]);
  });

  test('only a URL’s host is sent', async () => {
    await ask(instance, analyst, 'https://path.example/reset?token=1');
    expect(askedOfMnemonic()).toEqual(['path.example']);
  });

  test.each([
    '10.1.2.3',
    'fd00::1',
    'nas.local',
    'wiki.corp',
    'printer.home.arpa',
    'http://192.168.1.1/',
  ])('the private %s is never sent, even on request', async (query) => {
    const reply = await analyst.call('POST /api/v1/answers', { query, anyway: true });
    await answered(instance);
    expect([reply.private, internet.calls()]).toEqual([true, 0]);
  });

  test('a value marked amber, or in a held project, is sent only when an analyst insists', async () => {
    await admin.upload('TLP:AMBER\nmarked[.]example\n', { file: 'report.txt' });
    const { guid: project } = await analyst.call('PUT /pt/v2/project', {
      name: 'Quiet',
      visibility: 'private',
    });
    await analyst.call('PUT /api/v1/contact/projects/:project', { project, storedOnly: true });
    await analyst.call('PUT /pt/v2/artifact', { project, query: 'case.example' });

    for (const query of [
      'marked.example',
      'www.marked.example',
      'case.example',
      'https://www.case.example/',
    ]) {
      await analyst.call('GET /pt/v2/dns/passive', { query });
      expect((await ask(instance, analyst, query)).mnemonic.state).toBe('not-asked');
    }
    const insisting = { query: 'marked.example', anyway: true };
    expect((await instance.viewer.request('POST /api/v1/answers', insisting)).status).toBe(403);
    expect(internet.calls()).toBe(0);
    expect((await analyst.call('POST /api/v1/answers', insisting)).withheld).toContain('TLP:AMBER');
    await answered(instance);
    expect(askedOfMnemonic()).toEqual(['marked.example']);
  });

  test('touching is refused at this level', async () => {
    const { status } = await analyst.request('POST /api/v1/answers', {
      query: 'a.example',
      touch: true,
    });
    expect(status).toBe(409);
  });
});

describe('a provider’s settings', () => {
  test('need its terms accepted, and lose the key when it moves to another server', async () => {
    const name = 'virustotal';
    expect((await admin.request(EDIT, { name, enabled: true })).body.fields).toHaveProperty(
      'acceptTerms',
    );
    expect((await admin.call(EDIT, { name, enabled: true, acceptTerms: true })).health).toBe(
      'needs-key',
    );
    expect((await ask(instance, analyst, 'keyless.example'))[name].state).toBe('needs-key');

    await admin.call(EDIT, { name, key: 'k' });
    expect((await admin.call(`${EDIT}/test`, { name })).state).toBe('empty');
    expect(await liveSource(analyst, name)).toMatchObject({
      health: 'ok',
      address: null,
      key: { saved: true },
    });
    const { sources } = await analyst.call('GET /pt/v2/account/sources', { source: name });
    expect(sources).toMatchObject([
      { label: 'VirusTotal', active: true, auth: true, authMethod: { apiKey: '' } },
    ]);

    const moved = await admin.call(EDIT, {
      name,
      enabled: false,
      address: 'https://elsewhere.example',
    });
    expect(moved.key.saved).toBe(false);
  });

  test('that reach nobody give one notice of no network', async () => {
    const { stranger } = instance;
    for (const name of ['rdap', 'crt.sh', 'mnemonic']) {
      await stranger.call(EDIT, { name, address: `https://${name}.unresolved.test` });
    }
    expect((await stranger.call('PUT /api/v1/contact', { level: 'third-parties' })).noNetwork).toBe(
      false,
    );
    await ask(instance, stranger, 'anything.example');
    expect((await stranger.call('GET /api/v1/contact')).noNetwork).toBe(true);
  });
});

/** The search for a seed's look-alikes would put questions of its own meanwhile. */
async function addUnwatchedSeed(domain) {
  await choose('stored');
  await admin.call('POST /api/v1/inventory/seeds', { values: [domain] });
  await admin.call('DELETE /api/v1/look-alikes/watched', { domain });
  await instance.settled();
  await choose('target');
}

test('discovery asks about own and vendor assets, and touches a vendor only once opted in', async () => {
  await choose('target');
  await useProviders(admin, ['crt.sh', 'live-dns']);
  web.serve('/crt.sh/', ({ query }) => ({ body: [crtShRecord(query.q.replace('%', 'www'))] }));
  const resolved = () => new Set(internet.dns.queries.map(({ name }) => name));

  await ask(instance, analyst, 'stranger.example');
  await addUnwatchedSeed('ours.example');
  const { id } = await admin.call('POST /api/v1/vendors', {
    name: 'Supplier',
    seeds: ['theirs.example'],
  });
  await answered(instance);
  expect(web.requestsTo('/crt.sh').map(({ query }) => query.q)).toContain('%.theirs.example');
  expect(resolved()).toEqual(new Set(['ours.example', '_dmarc.ours.example', 'www.ours.example']));

  await admin.call('PUT /api/v1/contact/vendors/:id', { id, touch: true });
  await answered(instance);
  expect(resolved()).toContain('www.theirs.example');
});

test('discovery asks again, later, a provider that failed', async () => {
  const { workspace } = instance.services;
  web.serve('/crt.sh/', FAULTS[500]);
  await addUnwatchedSeed('flaky.example');
  await answered(instance);
  expect(web.requestsTo('/crt.sh')).toHaveLength(1);

  web.serve('/crt.sh/', { body: [] });
  await workspace
    .updateTable('answers')
    .set({ answeredAt: 1 })
    .where('state', '=', 'failed')
    .execute();
  await requestCatchUp(workspace);
  await answered(instance);
  const { results } = await admin.call('GET /api/v1/answers', { query: 'flaky.example' });
  expect(results[0]).toMatchObject({ provider: 'crt.sh', state: 'empty' });
});

test('a question that a restart cuts off is asked again', async () => {
  const first = await startInstance({ outbound: internet.outbound });
  await first.admin.call('PUT /api/v1/contact', { level: 'third-parties' });
  await useProviders(first.admin, ['mnemonic']);
  web.serve('/mnemonic/', FAULTS.timeout);
  await first.admin.call('POST /api/v1/answers', { query: 'restart.example' });
  await expect.poll(askedOfMnemonic, { timeout: 20_000 }).toHaveLength(1);
  await first.server.stop();

  web.serve('/mnemonic/', resolving);
  const config = makeConfig({ dataDir: first.dataDir, outbound: internet.outbound });
  const second = await startServer(config, { host: '127.0.0.1', port: 0 });
  await answered({ services: second.services, settled: () => second.jobs.settled() });
  expect(await second.services.workspace.selectFrom('answers').select('state').execute()).toEqual([
    { state: 'found' },
  ]);
  await second.stop();
  rmSync(first.dataDir, { recursive: true });
});
