import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { runImport } from '#server/modules/data/imports.ts';
import { catchUp } from '#server/store/followers.ts';
import { tlsxLine, whoisReply } from '#testing/certificate-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { answered, useProviders } from '#testing/live.ts';
import { startInternet } from '#testing/stand-ins/internet.ts';
import { crtShRecord, mnemonicRecord } from '#testing/stand-ins/replies.ts';
import { FAULTS } from '#testing/stand-ins/web.ts';
import { cofLine, watch } from './alerts.fixture.ts';

let internet, instance, analyst;
beforeAll(async () => {
  internet = await startInternet();
  instance = await startInstance({ outbound: internet.outbound });
  analyst = instance.analyst;
});
afterAll(() => Promise.all([instance.stop(), internet.stop()]));

const changesOf = async (project) =>
  (await project.alerts()).map(({ change, before, after }) => [change, before, after]).sort();

describe('a monitor fed by imports', () => {
  test('is quiet about its baseline, from whichever source, and about the past', async () => {
    await analyst.upload(cofLine('a.example', 'A', '192.0.2.1'));
    const project = await watch(instance, analyst, ['a.example']);
    await analyst.upload(cofLine('a.example', 'A', '192.0.2.1', '2026-04-01'), {
      source: 'second',
    });
    await analyst.upload(cofLine('a.example', 'A', '192.0.2.9', '2020-01-01'));
    await instance.stranger.upload(cofLine('a.example', 'A', '192.0.2.66', '2026-05-01'));
    expect(await project.alerts()).toEqual([]);

    await analyst.upload(cofLine('a.example', 'A', '192.0.2.2', '2026-05-01'), { source: 'edge' });
    await analyst.upload(cofLine('a.example', 'A', '192.0.2.2', '2026-05-02'), {
      source: 'second',
    });
    expect(await project.alerts()).toMatchObject([
      {
        title: 'a.example has a new A record',
        before: ['192.0.2.1'],
        after: ['192.0.2.2'],
        sources: ['edge'],
      },
    ]);
    const { results } = await analyst.call('GET /api/v1/monitors', { project: project.guid });
    expect(results).toMatchObject([
      { alerts: 1, sources: expect.arrayContaining(['edge', 'second']) },
    ]);
  });

  test('begins each alert where the last one ended', async () => {
    const seen = (last, hour) =>
      cofLine('n.example', 'A', `192.0.2.${last}`, `2026-03-01T${hour}:00Z`);
    await analyst.upload(seen(77, 10));
    const project = await watch(instance, analyst, ['n.example']);
    for (const line of [seen(99, 11), seen(111, 12), seen(122, 13)]) await analyst.upload(line);
    expect(await changesOf(project)).toEqual([
      ['dns_a', ['192.0.2.111'], ['192.0.2.122']],
      ['dns_a', ['192.0.2.77'], ['192.0.2.99']],
      ['dns_a', ['192.0.2.99'], ['192.0.2.111']],
    ]);
  });

  test('is not silenced by a clock that runs ahead', async () => {
    const seen = (address, hours) =>
      cofLine('o.example', 'A', address, new Date(Date.now() + hours * 3_600_000).toISOString());
    await analyst.upload(seen('192.0.2.1', -48) + seen('192.0.2.2', 20));
    const project = await watch(instance, analyst, ['o.example']);
    await analyst.upload(seen('192.0.2.3', -1));
    expect(await changesOf(project)).toEqual([['dns_a', ['192.0.2.1'], ['192.0.2.3']]]);
  });

  test.each([
    ['starts it with New monitor', 'p1.example', null, 'POST /pt/v2/actions/monitor'],
    ['asks for it again with New monitor', 'p2.example', true, 'POST /pt/v2/actions/monitor'],
    ['switches it on in a colleague’s project', 'p3.example', false, 'POST /pt/v2/artifact'],
    ['adds it again to a colleague’s project', 'p4.example', true, 'PUT /pt/v2/artifact'],
  ])('reaches the inbox of a member who %s', async (_, query, monitor, route) => {
    await analyst.call('POST /pt/v2/actions/monitor', { query: 'first.example', status: true });
    const { guid: project } = await analyst.call('PUT /pt/v2/project', {
      name: query,
      visibility: 'private',
    });
    const held =
      monitor !== null && (await analyst.call('PUT /pt/v2/artifact', { project, query, monitor }));
    const member = await instance.addUser(`member@${query}`, 'analyst');
    await member.call(route, { project, artifact: held.guid, query, monitor: true, status: true });
    await instance.settled();

    await analyst.upload(cofLine(query, 'A', '192.0.2.200'));
    const inbox = (reader) =>
      reader.call('GET /api/v1/alerts', { subscribed: true, filter: query });
    expect([(await inbox(member)).total, (await inbox(instance.viewer)).total]).toEqual([1, 0]);
  });

  test('keeps its alerts when its artifact is removed, until the project goes too', async () => {
    const project = await watch(instance, analyst, ['r.example'], { visibility: 'analyst' });
    const [artifact] = project.artifacts;
    await analyst.upload(cofLine('r.example', 'A', '192.0.2.201'));
    const read = async () => [
      await project.alerts(),
      await analyst.call('GET /api/v1/alerts', { artifact }),
      await analyst.call('GET /pt/v2/monitor', { project: project.guid }),
    ];
    const before = await read();
    expect(before).toMatchObject([[{ subject: 'r.example' }], { total: 1 }, { totalRecords: 1 }]);

    await analyst.call('DELETE /pt/v2/artifact', { artifact });
    expect(await read()).toEqual(before);
    expect(await project.alerts(instance.viewer)).toEqual([]);

    await analyst.call('DELETE /pt/v2/project', { project: project.guid });
    expect(await analyst.call('GET /api/v1/alerts', { artifact })).toMatchObject({ total: 0 });
  });

  test('takes two spellings of a status for one', async () => {
    const reply = (status, month) =>
      whoisReply(
        'q.example',
        { Registrar: 'R', 'Domain Status': status },
        `2024-${month}-01T00:00:00Z`,
      );
    await analyst.upload(reply('ok', '01'));
    const project = await watch(instance, analyst, ['q.example']);
    await analyst.upload(reply('active', '02'));
    await analyst.upload(reply('clientHold', '03'));
    await analyst.upload(reply('client hold', '04'));
    expect(await changesOf(project)).toEqual([['status', ['active'], ['clientHold']]]);
    const history = await analyst.call('GET /pt/v2/whois', { query: 'q.example', history: true });
    expect(history.results).toHaveLength(2);
  });

  test('serves its alerts by artifact, as clients read them', async () => {
    const { guid, name, artifacts } = await watch(instance, analyst, ['192.0.2.40']);
    await analyst.upload(cofLine('b.example', 'A', '192.0.2.40'));
    const alert = { change: 'resolution', query: '192.0.2.40', type: 'ip', result: 'b.example' };
    for (const input of [{ project: guid }, { artifact: artifacts[0] }]) {
      expect(await analyst.call('GET /pt/v2/monitor', input)).toMatchObject({
        totalRecords: 1,
        results: { [artifacts[0]]: [{ ...alert, project: name, projectGuid: guid, tags: [] }] },
      });
    }
    const earlier = await analyst.call('GET /pt/v2/monitor', { project: guid, end: '2020-01-01' });
    expect(earlier).toEqual({ success: true, totalRecords: 0, results: {} });
  });

  test('tells which fields of a registration changed, but not of one that was left out', async () => {
    const record = { Registrar: 'Example Registrar', 'Name Server': 'ns1.c.example' };
    await analyst.upload(whoisReply('c.example', { ...record, 'Registrant Organization': 'Acme' }));
    const project = await watch(instance, analyst, ['www.c.example']);
    const moved = { ...record, 'Name Server': 'ns1.other.test' };
    await analyst.upload(whoisReply('c.example', moved, '2024-05-01T00:00:00Z'));
    expect(await changesOf(project)).toEqual([
      ['nameserver', ['ns1.c.example'], ['ns1.other.test']],
    ]);
  });

  test('tells of a host’s new certificate once, and of a certificate’s new server', async () => {
    const [old, fresh] = ['a'.repeat(40), 'b'.repeat(40)];
    const line = (sha1, fields) =>
      tlsxLine({
        host: 'd.example',
        subject_cn: 'd.example',
        fingerprint_hash: { sha1 },
        ...fields,
      });
    await analyst.upload(line(old));
    const project = await watch(instance, analyst, ['d.example', old]);
    await analyst.upload(line(fresh, { timestamp: '2024-06-01T00:00:00Z' }));
    await analyst.upload(line(old, { host: '192.0.2.77', ip: '192.0.2.77' }));
    expect(await changesOf(project)).toEqual([
      ['certificate', [old], [fresh]],
      ['certificate_server', [], ['192.0.2.77']],
    ]);
  });

  test('finds a keyword in new names and registrations, and counts a flood', async () => {
    await analyst.upload(cofLine('kestrel.example', 'A', '192.0.2.1'));
    const project = await watch(instance, analyst, ['kestrel']);
    await analyst.upload(
      cofLine('kestrel.example', 'A', '192.0.2.3') + cofLine('my-kestrel.test', 'A', '192.0.2.3'),
    );
    await analyst.upload(
      whoisReply('e.example', { Registrar: 'R', 'Registrant Organization': 'Kestrel Ltd' }),
    );
    expect(await changesOf(project)).toEqual([
      ['keyword_match', [], ['e.example']],
      ['keyword_match', [], ['my-kestrel.test']],
    ]);

    const flood = Array.from({ length: 80 }, (_, n) =>
      cofLine(`kestrel${n}.test`, 'A', '192.0.2.3'),
    );
    await analyst.upload(flood.join(''));
    const alerts = await project.alerts();
    expect([alerts.length, alerts[0].title]).toEqual([53, '30 more results for kestrel']);
  });

  test('neither loses nor repeats an alert when it is cut off', async () => {
    const { services } = instance;
    const project = await watch(instance, analyst, ['f.example']);
    const cutOff = (table) =>
      sql.raw(
        `create trigger cut before insert on ${table} begin select raise(abort, 'cut off'); end`,
      );

    await cutOff('monitorMarks').execute(services.workspace);
    const input = { name: 'f.json', bytes: Buffer.from(cofLine('f.example', 'A', '192.0.2.5')) };
    await runImport(services, { actor: analyst.caller, input, options: {}, deferCatchUp: true });
    await expect(catchUp(services)).rejects.toThrow('cut off');
    expect(await project.alerts()).toEqual([]);
    await sql`drop trigger cut`.execute(services.workspace);

    await cutOff('cursors').execute(services.workspace);
    await expect(catchUp(services)).rejects.toThrow('cut off');
    await sql`drop trigger cut`.execute(services.workspace);
    await catchUp(services);
    expect(await changesOf(project)).toEqual([['dns_a', [], ['192.0.2.5']]]);
  });

  test('stops with its project, and starts again from a new baseline', async () => {
    const project = await watch(instance, analyst, ['g.example']);
    await analyst.call('POST /pt/v2/project', { project: project.guid, active: false });
    await analyst.upload(cofLine('g.example', 'A', '192.0.2.6'));
    await analyst.call('POST /pt/v2/project', { project: project.guid, active: true });
    await analyst.upload(cofLine('g.example', 'A', '192.0.2.7', '2026-06-01'));
    expect(await changesOf(project)).toEqual([['dns_a', ['192.0.2.6'], ['192.0.2.7']]]);
  });
});

describe('a monitor fed by providers', () => {
  async function refresh({ artifacts: [artifact] }) {
    await analyst.call('POST /api/v1/monitors/:artifact/refresh', { artifact });
    await answered(instance);
  }
  const serve = (...data) =>
    internet.web.serve('/mnemonic/', { body: { responseCode: 200, count: data.length, data } });

  beforeAll(async () => {
    await useProviders(instance.admin, ['mnemonic', 'crt.sh', 'live-dns']);
    await instance.admin.call('PUT /api/v1/contact', { level: 'target' });
  });

  test('is quiet about a first answer and a failure, and tells of a changed one', async () => {
    const first = mnemonicRecord('h.example', '192.0.2.8');
    serve(first);
    const project = await watch(instance, analyst, ['h.example']);
    await answered(instance);
    expect(internet.dns.queries).toEqual([]);
    internet.web.serve('/mnemonic/', FAULTS['HTML with 200']);
    await refresh(project);
    expect(await project.alerts()).toEqual([]);
    const [{ providers }] = (await analyst.call('GET /api/v1/monitors', { project: project.guid }))
      .results;
    expect(providers.map(({ state }) => state).sort()).toEqual(['empty', 'failed']);

    const now = { firstSeenTimestamp: Date.now(), lastSeenTimestamp: Date.now() };
    serve(first, { ...mnemonicRecord('h.example', '192.0.2.9'), ...now });
    internet.web.serve('/crt.sh/', { body: [crtShRecord('h.example')] });
    await refresh(project);
    expect(await changesOf(project)).toEqual([
      ['certificate_issued', [], [expect.any(String)]],
      ['dns_a', ['192.0.2.8'], ['192.0.2.9']],
    ]);
  });

  test('touches its target only once that is allowed', async () => {
    internet.reset();
    internet.dns.zone['i.example'] = { A: ['192.0.2.10'] };
    const project = await watch(instance, analyst, ['i.example']);
    await refresh(project);
    expect(internet.dns.queries).toEqual([]);

    await analyst.call('POST /api/v1/monitors/:artifact', {
      artifact: project.artifacts[0],
      touch: true,
    });
    await instance.settled();
    await answered(instance);
    internet.dns.zone['i.example'] = { A: ['192.0.2.11'] };
    await refresh(project);
    expect(await changesOf(project)).toEqual([['dns_a', ['192.0.2.10'], ['192.0.2.11']]]);
  });

  test('that touches tells once of a record that goes or comes back, and not of a failure', async () => {
    const { zone } = internet.dns;
    zone['j.example'] = { A: ['192.0.2.1', '192.0.2.2'], MX: ['mx.j.example'] };
    const project = await watch(instance, analyst, ['j.example']);
    const [artifact] = project.artifacts;
    await analyst.call('POST /api/v1/monitors/:artifact', { artifact, touch: true });
    await instance.settled();
    await answered(instance);
    let told = 0;
    async function alertsAfter(records) {
      zone['j.example'] = records;
      await refresh(project);
      const alerts = (await project.alerts()).sort((a, b) => a.id - b.id).slice(told);
      told += alerts.length;
      return alerts.map(({ title, before, after }) => [title, before, after]);
    }

    expect(await alertsAfter('fail')).toEqual([]);
    expect(await alertsAfter({ A: ['192.0.2.1'], MX: ['mx.j.example'] })).toEqual([]);
    expect(await alertsAfter({ A: ['192.0.2.1'] })).toEqual([
      ['j.example has lost its MX records', ['mx.j.example'], []],
    ]);
    expect(await alertsAfter({ A: ['192.0.2.1'] })).toEqual([]);
    expect(await alertsAfter({ A: ['192.0.2.3'] })).toEqual([
      ['j.example has a new A record', expect.any(Array), ['192.0.2.3']],
    ]);
    expect(await alertsAfter({ A: ['192.0.2.1'] })).toEqual([
      ['j.example has an earlier A record again', ['192.0.2.3'], ['192.0.2.1']],
    ]);
    expect(await alertsAfter({})).toEqual([
      ['j.example has lost its A records', ['192.0.2.1'], []],
    ]);

    const later = await watch(instance, analyst, ['j.example'], { name: 'Started later' });
    expect(await alertsAfter({})).toEqual([]);
    expect(await later.alerts()).toEqual([]);
  });

  test('tells of a lost MX record, though an alias of the name is resolved in between', async () => {
    const { zone } = internet.dns;
    zone['m.example'] = { A: ['192.0.2.1'], MX: ['mx.m.example'] };
    zone['www.m.example'] = { CNAME: ['m.example'] };
    const projects = [];
    for (const name of ['m.example', 'www.m.example']) {
      const project = await watch(instance, analyst, [name]);
      const [artifact] = project.artifacts;
      await analyst.call('POST /api/v1/monitors/:artifact', { artifact, touch: true });
      await instance.settled();
      await answered(instance);
      projects.push(project);
    }
    const [domain, alias] = projects;
    zone['m.example'] = { A: ['192.0.2.1'] };
    for (const project of [domain, alias, domain]) await refresh(project);
    expect(await changesOf(domain)).toEqual([['dns_mx', ['mx.m.example'], []]]);
  });

  test('keeps its last success through a failure, and is late two days after it', async () => {
    internet.reset();
    const project = await watch(instance, analyst, ['k.example']);
    await answered(instance);
    const health = async () =>
      (await analyst.call('GET /api/v1/monitors', { project: project.guid })).results[0];
    const { lastSuccessAt } = await health();
    expect(lastSuccessAt).not.toBeNull();

    for (const path of ['/mnemonic/', '/crt.sh/']) {
      internet.web.serve(path, FAULTS['HTML with 200']);
    }
    await refresh(project);
    expect(await health()).toMatchObject({ lastSuccessAt, late: false });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 49 * 3_600_000 });
    onTestFinished(() => vi.useRealTimers());
    expect(await health()).toMatchObject({ lastSuccessAt, late: true });
  });
});
