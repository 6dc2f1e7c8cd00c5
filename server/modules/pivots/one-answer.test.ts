import { afterAll, beforeAll, expect, test } from 'vitest';
import { suricataTlsLine, tlsxLine, whoisReply, zeekX509Line } from '#testing/certificate-lines.ts';
import { spoor } from '#testing/command.ts';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

const MARCH = '2024-03-01T10:00:00Z';
const APRIL = '2024-04-02T10:00:00Z';
const line = (object) => `${JSON.stringify(object)}\n`;

const unansweredQuery = line({
  timestamp: APRIL,
  event_type: 'dns',
  src_ip: '10.0.0.5',
  dest_ip: '10.0.0.1',
  dns: { version: 2, type: 'query', rrname: 'unanswered.example', rrtype: 'A' },
});

let instance;
let analyst;

const classify = (query, classification) =>
  analyst.call('POST /pt/v2/actions/classification', { query, classification });
const inBulk = async (value, client = analyst) =>
  (await client.call('POST /api/v1/lookups', { values: [value] })).results[0];
const onCommandLine = async (value) =>
  JSON.parse(
    (await spoor(['lookup', value, '--json', '--org', 'Acme', '--data', instance.dataDir])).stdout,
  );

beforeAll(async () => {
  instance = await startInstance();
  analyst = instance.analyst;
  await analyst.upload(
    unansweredQuery +
      eveReply(MARCH, ['direct.example', 'A', '192.0.2.1']) +
      eveReply(MARCH, ['target-only.example', 'TXT', 'hello']) +
      eveReply(MARCH, ['dangling.example', 'CNAME', 'gone.example']) +
      eveReply(
        APRIL,
        ['www.shop.example', 'CNAME', 'edge.cdn.example'],
        ['edge.cdn.example', 'A', '192.0.2.1'],
      ),
  );
  await analyst.upload('192.0.2.0\t192.0.2.255\t64500\tZZ\tEXAMPLE-NET\n', { file: 'ip2asn.tsv' });
  await analyst.upload(whoisReply('held.example', { 'Registrant Email': 'owner@mail.example' }));
  await analyst.upload('listed[.]example\n', { file: 'iocs.txt' });
});
afterAll(() => instance.stop());

test.each([
  ['a name that was only asked for', 'unanswered.example', APRIL, APRIL, ['network']],
  ['the target of a CNAME', 'gone.example', MARCH, MARCH, ['dns']],
  ['an address', '192.0.2.1', MARCH, APRIL, ['dns']],
  ['a block', '192.0.2.0/25', MARCH, APRIL, ['dns']],
  ['an AS number', 'AS64500', MARCH, APRIL, ['dns']],
  ['a registrant’s address', 'owner@mail.example', MARCH, MARCH, ['whois']],
  ['an invented URL on a seen host', 'https://direct.example/invented', null, null, []],
  ['an invented mailbox of a seen domain', 'nobody@direct.example', null, null, []],
  ['a block with no data', '192.0.2.128/25', null, null, []],
])('the page and bulk lookup agree on when %s was seen', async (_, query, first, last, seenIn) => {
  const page = await analyst.call('GET /api/v1/seen', { query });
  // DNS logs could have shown an address, but no URL or mailbox.
  const unseen = query.startsWith('192.') ? 'not_seen' : 'not_checked';
  expect(page).toMatchObject({ seen: first ? 'seen' : unseen, seenIn });
  expect([page.firstSeen, page.lastSeen].map(Date.parse)).toEqual([first, last].map(Date.parse));
  expect(await inBulk(query)).toMatchObject(page);
  expect((await inBulk(query, instance.stranger)).seen).toBe('not_checked');
});

test('sharing a sensor does not tell others what its machines asked for', async () => {
  const { results } = await instance.operator.call('GET /api/v1/sources');
  const { id } = results.find(({ kind }) => kind === 'sensor');
  await instance.operator.call('POST /api/v1/sources/:id', { id, shared: true });
  expect((await inBulk('gone.example', instance.stranger)).seen).toBe('seen');
  expect((await inBulk('unanswered.example', instance.stranger)).seen).toBe('not_checked');
});

async function resolutionCounts(type, query) {
  const node = { type, value: query };
  const relations = await analyst.call('POST /api/v1/graph/relations', { node });
  const asked = { query, group: 'resolutions' };
  return {
    table: (await analyst.call('GET /pt/v2/dns/passive', { ...asked, size: 1 })).totalRecords,
    unpaged: (await analyst.call('GET /pt/v2/dns/passive', asked)).results.length,
    unique: (await analyst.call('GET /pt/v2/dns/passive/unique', asked)).total,
    tab: (await analyst.call('GET /api/v1/dns/activity', asked)).total,
    card: (await analyst.call('GET /pt/v2/cards/summary', { query })).data_summary.resolutions
      .count,
    bulk: (await inBulk(query)).resolutions,
    graph: relations.results.find(({ relation }) => relation === 'resolution')?.count,
  };
}

function expectAll(answers, expected) {
  expect(answers).toEqual(Object.fromEntries(Object.keys(answers).map((key) => [key, expected])));
}

async function badgeOf(value) {
  const pivots = [{ kind: 'address', value }];
  return (await analyst.call('POST /api/v1/pivots/counts', { pivots })).results[0].count;
}

test('every count of an address’s names includes their aliases', async () => {
  const command = await onCommandLine('192.0.2.1');
  const answers = {
    ...(await resolutionCounts('ip', '192.0.2.1')),
    badge: await badgeOf('192.0.2.1'),
    network: (await analyst.call('GET /api/v1/networks', { query: 'AS64500' })).results[0].names,
    command: command.records.length,
  };
  expectAll(answers, 3);
  expect(command).toMatchObject(await inBulk('192.0.2.1'));
  expect(await inBulk('www.shop.example')).toMatchObject({ resolutions: 1, address: '192.0.2.1' });
});

test('an alias has all 130 addresses of a name that was seen for 12 months', async () => {
  const addresses = Array.from({ length: 130 }, (_, n) => ['pool.example', 'A', `198.51.100.${n}`]);
  const months = Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2023, month, 5)));
  const alias = ['front.example', 'CNAME', 'pool.example'];
  await analyst.upload(months.map((time) => eveReply(time, alias, ...addresses)).join(''));

  expectAll(await resolutionCounts('domain', 'front.example'), 130);
  const { results } = await analyst.call('GET /pt/v2/dns/passive', { query: 'front.example' });
  expect(results.filter(({ via }) => via === 'pool.example')).toHaveLength(130);
});

test('a busy address has all its aliases, however many and however far', async () => {
  const many = (count, answer) => Array.from({ length: count }, (_, n) => answer(n));
  const answers = [
    ...many(1600, (n) => [`host${n}.busy.example`, 'A', '203.0.113.9']),
    ...many(1200, (n) => [`alias${n}.busy.example`, 'CNAME', 'host0.busy.example']),
    ...many(12, (n) => [`hop${n}.busy.example`, 'CNAME', `hop${n + 1}.busy.example`]),
    ['hop12.busy.example', 'CNAME', 'host1.busy.example'],
    ['hop12.busy.example', 'CNAME', 'hop0.busy.example'],
  ];
  await analyst.upload(answers.map((answer) => eveReply(MARCH, answer)).join(''));
  expectAll(await resolutionCounts('ip', '203.0.113.9'), 1600 + 1200 + 13);
  expectAll(await resolutionCounts('domain', 'hop0.busy.example'), 1);

  // Another source holds one alias's record itself. The rollup and a full read must still agree.
  await analyst.upload(eveReply(APRIL, ['alias7.busy.example', 'A', '203.0.113.9']), {
    source: 'second',
  });
  const asked = { query: '203.0.113.9', size: 30, page: 1 };
  const inFull = { ...asked, start: '2000-01-01' };
  for (const route of ['GET /pt/v2/dns/passive', 'GET /api/v1/dns/activity']) {
    expect(await analyst.call(route, asked)).toEqual(await analyst.call(route, inFull));
  }
});

const REPUTATION_WORDS = {
  MALICIOUS: 'malicious',
  SUSPICIOUS: 'suspicious',
  GOOD: 'non_malicious',
};

async function verdicts(type, query) {
  const { guid: project } = await analyst.call('PUT /pt/v2/project', { name: query });
  await analyst.call('PUT /pt/v2/artifact', { project, query });
  const exported = await analyst.call('GET /api/v1/projects/:project/export', {
    project,
    format: 'json',
  });
  const reputation = await analyst.call('GET /pt/v2/reputation', { query });
  const graph = await analyst.call('POST /api/v1/graph', { nodes: [{ type, value: query }] });
  return {
    page: reputation.verdict,
    spec: REPUTATION_WORDS[reputation.classification] ?? '',
    bulk: (await inBulk(query)).verdict,
    graph: graph.nodes[0].verdict,
    export: exported.values[0].verdict,
  };
}

test('a verdict is the same everywhere, and comes down from a host, domain or block', async () => {
  await classify('bad.example', 'malicious');
  await classify('ok.bad.example', 'non_malicious');
  await classify('198.51.100.128/25', 'suspicious');
  for (const [type, query, expected] of [
    ['domain', 'listed.example', 'malicious'],
    ['url', 'https://bad.example/login', 'malicious'],
    ['domain', 'www.bad.example', 'malicious'],
    ['domain', 'ok.bad.example', 'non_malicious'],
    ['url', 'https://ok.bad.example/', ''],
    ['ip', '198.51.100.200', 'suspicious'],
    ['ip', '198.51.100.2', ''],
  ]) {
    expectAll(await verdicts(type, query), expected);
  }
  expect((await onCommandLine('https://bad.example/login')).verdict).toBe('malicious');
  expect((await inBulk('https://bad.example/login', instance.stranger)).verdict).toBe('');
});

const judged = async (query) => {
  const { classification, tags } = await analyst.call('GET /pt/v2/enrichment', { query });
  return { classification, tags, verdict: (await inBulk(query)).verdict };
};

test.each([
  ['SHA-256', 'a'],
  ['SHA-1', 'b'],
])(
  'a certificate first known by its %s has one verdict under both hashes',
  async (first, digit) => {
    const [sha1, sha256] = [digit.repeat(40), digit.repeat(64)];
    const [early, late] = first === 'SHA-1' ? [sha1, sha256] : [sha256, sha1];
    const names = { subject: `CN=${digit}.example`, issuer: 'CN=Issuer', serial: `0${digit}` };
    await analyst.upload(
      first === 'SHA-1'
        ? suricataTlsLine('192.0.2.77', { fingerprint: sha1, subject: names.subject })
        : zeekX509Line({ ...names, fingerprint: sha256 }),
    );
    await classify(early, 'malicious');
    await analyst.call('POST /pt/v2/actions/tags', { query: early, tags: ['c2'] });
    await analyst.upload(
      tlsxLine({
        ip: '192.0.2.77',
        host: `${digit}.example`,
        fingerprint_hash: { sha1, sha256 },
      }),
    );

    const marked = { classification: 'malicious', verdict: 'malicious', tags: ['c2'] };
    expect([await judged(early), await judged(late)]).toEqual([marked, marked]);
    expect((await inBulk(late)).firstSeen).toBe((await inBulk(early)).firstSeen);
    const { guid: project } = await analyst.call('PUT /pt/v2/project', { name: first });
    await analyst.call('PUT /pt/v2/artifact', { project, query: late });
    const filter = { project, classification: 'malicious' };
    expect((await analyst.call('GET /api/v1/projects/:project/artifacts', filter)).total).toBe(1);

    await classify(late, '');
    await analyst.call('DELETE /pt/v2/actions/tags', { query: late, tags: ['c2'] });
    const clear = { classification: '', verdict: '', tags: [] };
    expect([await judged(early), await judged(late)]).toEqual([clear, clear]);
  },
);

test('of two verdicts on hashes that turn out to be one certificate, the later stands', async () => {
  const [sha1, sha256] = ['c'.repeat(40), 'c'.repeat(64)];
  await classify(sha1, 'suspicious');
  await classify(sha256, 'malicious');
  await analyst.upload(tlsxLine({ host: 'c.example', fingerprint_hash: { sha1, sha256 } }));
  const listed = await analyst.call('GET /pt/v2/account/classifications');
  expect(listed.malicious).toEqual(expect.arrayContaining([sha1, sha256]));

  await analyst.call('POST /pt/v2/actions/sinkhole', { query: sha1, status: false });
  expectAll(
    { sha1: (await judged(sha1)).verdict, sha256: (await judged(sha256)).verdict },
    'malicious',
  );
});

test('a report that names one hash of a certificate counts under the other', async () => {
  const [sha1, sha256] = ['12ab'.repeat(10), '34cd'.repeat(16)];
  await analyst.upload(tlsxLine({ host: 'd.example', fingerprint_hash: { sha1, sha256 } }));
  await analyst.upload(`${sha1}\n`, { file: 'certificate-iocs.txt' });
  expect((await inBulk(sha256)).verdict).toBe('malicious');
});

test('a host with more listed URLs than are read says so', async () => {
  const urls = Array.from({ length: 201 }, (_, n) => `hxxps://files[.]example/${n}\n`);
  await analyst.upload(urls.join(''), { file: 'url-iocs.txt' });
  const mentions = (query) => analyst.call('GET /api/v1/mentions', { query });
  expect(await mentions('files.example')).toMatchObject({ total: 200, partial: true });
  expect(await mentions('listed.example')).toMatchObject({ total: 1, partial: false });
});
