import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ask, startConnected, storedDns, TEST_KEY, useProviders } from '#testing/live.ts';
import * as said from '#testing/stand-ins/replies.ts';
import { providers } from './registry.ts';

const BASIC = `Basic ${btoa(TEST_KEY)}`;
const [ONE, TWO] = ['198.51.100.1', '198.51.100.2'];

let instance, internet, admin, web;

beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected());
  await admin.call('PUT /api/v1/contact', { level: 'target' });
});
afterAll(() => instance.stop());
beforeEach(() => internet.reset());

async function askOnly(provider, query, options = {}) {
  await useProviders(admin, [provider]);
  return (await ask(instance, admin, query, options))[provider];
}
const stored = (route, query) => admin.call(`GET /pt/v2/${route}`, { query, timeout: 0 });

/** Each answers with two addresses of `name`, over two pages if it pages. */
const PASSIVE_DNS = {
  mnemonic: {
    request: (name) => ({ path: `/mnemonic/${name}`, headers: { 'argus-api-key': TEST_KEY } }),
    reply: (name, { query }) => ({
      body: { count: 2, data: [said.mnemonicRecord(name, query.offset === '1' ? TWO : ONE)] },
    }),
  },
  circl: {
    request: (name) => ({
      path: `/circl/query/${name}`,
      headers: { authorization: BASIC, 'dribble-disable-active-query': '1' },
    }),
    // The service's own example has the name and the address the wrong way round.
    reply: (name, { headers }) =>
      headers['dribble-paginate-cursor'] === '77'
        ? { body: said.circlRecord(TWO, name) }
        : { body: `${said.circlRecord(ONE, name)}\n`, headers: { 'x-dribble-cursor': '77' } },
  },
  otx: {
    request: (name) => ({
      path: `/otx/indicators/domain/${name}/passive_dns`,
      headers: { 'x-otx-api-key': TEST_KEY },
    }),
    reply: (name) => ({
      body: { count: 3, passive_dns: [ONE, 'NXDOMAIN', TWO].map((to) => said.otxRecord(name, to)) },
    }),
  },
  virustotal: {
    request: (name) => ({
      path: `/virustotal/domains/${name}/resolutions`,
      headers: { 'x-apikey': TEST_KEY },
    }),
    reply: (name, { query }) => ({
      body:
        query.cursor === 'a+b='
          ? { data: [said.virusTotalRecord(name, TWO)], meta: {} }
          : { data: [said.virusTotalRecord(name, ONE)], meta: { cursor: 'a+b=' } },
    }),
  },
  urlscan: {
    request: (name) => ({
      query: { q: `page.domain:"${name}"` },
      headers: { 'api-key': TEST_KEY },
    }),
    reply(name, { query }) {
      const isSecond = query.search_after === `${said.LAST.getTime()},${name}`;
      const results = Array(isSecond ? 1 : 100).fill(
        said.urlscanRecord(name, isSecond ? TWO : ONE),
      );
      return { body: { total: 101, has_more: false, results } };
    },
  },
  peer: {
    request: (name) => ({ query: { query: name }, headers: { authorization: BASIC } }),
    reply: (name, { query }) => ({
      body: { totalRecords: 2, results: [said.peerRecord(name, query.page === '1' ? TWO : ONE)] },
    }),
  },
};

test.each(Object.keys(PASSIVE_DNS))('%s gives resolutions, page by page', async (provider) => {
  const name = `${provider}.example`;
  const { request, reply } = PASSIVE_DNS[provider];
  web.serve(`/${provider}/`, (incoming) => reply(name, incoming));
  expect(await askOnly(provider, name)).toMatchObject({ state: 'found', message: null });
  expect(web.requests[0]).toMatchObject(request(name));
  expect(await storedDns(admin, name, { sources: provider })).toEqual([`A ${ONE}`, `A ${TWO}`]);
  expect((await stored('dns/passive', name)).lastSeen).toContain(
    said.LAST.toISOString().slice(0, 10),
  );
});

test('every third party is told apart from failing when it knows nothing', async () => {
  const names = providers.filter(({ party }) => party === 'provider').map(({ name }) => name);
  await useProviders(admin, names);
  const answers = {
    ...(await ask(instance, admin, 'unknown.example')),
    ...(await ask(instance, admin, '203.0.113.250')),
  };
  expect(names.filter((name) => answers[name].state !== 'empty')).toEqual([]);
});

test('a reply with more pages than are fetched, or whose later page fails, is cut short and kept', async () => {
  const page = (name) => ({
    body: { data: [said.virusTotalRecord(name, ONE)], meta: { cursor: 'x' } },
  });
  web.serve('/virustotal/domains/long', page('long.example'));
  web.serve('/virustotal/domains/torn', ({ query }) =>
    query.cursor ? { status: 500 } : page('torn.example'),
  );
  expect(await askOnly('virustotal', 'long.example')).toMatchObject({
    state: 'cut-short',
    message: expect.stringContaining('more than'),
  });
  expect(await askOnly('virustotal', 'torn.example')).toMatchObject({ state: 'cut-short' });
  expect(await storedDns(admin, 'torn.example')).toEqual([`A ${ONE}`]);
});

test('records that cannot be read make a failure, not an empty answer', async () => {
  web.serve('/otx/', { body: { count: 1, passive_dns: [{ renamed: true }] } });
  expect((await askOnly('otx', 'renamed.example')).message).toContain('None of its records');
});

test('crt.sh and Cert Spotter give subdomains', async () => {
  web.serve('/crt.sh/', { body: [said.crtShRecord('a.logs.example', 'b.logs.example')] });
  web.serve('/certspotter/', ({ query }) => ({
    body:
      query.after === '2'
        ? []
        : [said.certSpotterRecord(query.after ? '2' : '1', `c${query.after ?? ''}.logs.example`)],
  }));
  await useProviders(admin, ['crt.sh', 'certspotter']);
  expect(await ask(instance, admin, 'logs.example')).toMatchObject({
    'crt.sh': { state: 'found' },
    certspotter: { state: 'found', records: 2 },
  });
  expect(web.requestsTo('/crt.sh')[0].query).toMatchObject({ q: '%.logs.example', output: 'json' });
  const { subdomains } = await stored('enrichment/subdomains', 'logs.example');
  expect(subdomains.toSorted()).toEqual(['a', 'b', 'c', 'c1']);
});

test('Shodan and InternetDB give services', async () => {
  web.serve(`/shodan/shodan/host/${ONE}`, { body: { data: [said.shodanBanner(ONE, 22)] } });
  web.serve(`/internetdb/${ONE}`, { body: said.internetDbHost(ONE, 80) });
  await useProviders(admin, ['shodan', 'internetdb']);
  await ask(instance, admin, ONE);
  expect(web.requestsTo('/shodan')[0].query.key).toBe(TEST_KEY);
  const { results } = await stored('services', ONE);
  expect(results.map(({ portNumber }) => portNumber).sort()).toEqual([22, 80]);
});

describe('registration', () => {
  test('takes what the registry lacks from the registrar that it links to, for a host’s domain', async () => {
    const links = [{ rel: 'related', href: `${web.url}/registrar/domain/thin.example` }];
    web.serve('/registry/domain/thin.example', {
      body: { ...said.rdapDomain('thin.example', 'Thin', links), entities: [] },
    });
    web.serve('/registrar/', { body: said.rdapDomain('thin.example', 'Full Registrar') });
    expect(await askOnly('rdap', 'www.thin.example')).toMatchObject({
      state: 'found',
      subject: 'thin.example',
    });
    expect((await stored('whois', 'thin.example')).registrar).toBe('Full Registrar');
  });

  test.each([
    ['AS64500', '/registry/autnum/64500'],
    ['203.0.113.9', '/registry/ip/203.0.113.9'],
    ['203.0.113.0/24', '/registry/ip/203.0.113.0/24'],
  ])('of %s is asked of its registry', async (query, path) => {
    expect((await askOnly('rdap', query)).state).toBe('empty');
    expect(web.requests.at(-1).path).toBe(path);
  });

  test.each([
    ['found', 'Domain Name: found.test\nRegistrar: Plain Text Ltd\nCreation Date: 2015-03-01\n'],
    ['empty', 'No match for "EMPTY.TEST".\n'],
    ['rate-limited', '% Query limit exceeded\n'],
    ['failed', ''],
  ])(
    'falls back to WHOIS where there is no RDAP server, and can end as %s',
    async (state, text) => {
      const { whois } = internet;
      const name = `${state}.test`;
      // The stand-in plays the root first, and then the registry.
      const replies = [`refer: ${whois.host}\n`, text];
      Object.defineProperty(whois.answers, name, { get: () => replies.shift() });
      expect((await askOnly('rdap', name)).state).toBe(state);
      expect(whois.queries).toEqual([name, name]);
      const { body } = await admin.request('GET /pt/v2/whois', { query: name, timeout: 0 });
      expect(body.registrar).toBe(state === 'found' ? 'Plain Text Ltd' : undefined);
    },
  );
});

describe('touching', () => {
  const touch = (provider, query) => askOnly(provider, query, { touch: true });

  test('resolves a domain’s records, an alias’s chain and an address’s name', async () => {
    Object.assign(internet.dns.zone, {
      'zone.example': {
        A: [ONE],
        AAAA: ['2001:db8::1'],
        MX: ['mx.zone.example'],
        NS: ['ns.zone.example'],
        TXT: ['v=spf1 -all'],
      },
      '_dmarc.zone.example': { TXT: ['v=DMARC1; p=reject'] },
      'www.zone.example': { CNAME: ['edge.cdn.example'] },
      'edge.cdn.example': { A: [TWO] },
      '2.100.51.198.in-addr.arpa': { PTR: ['edge.cdn.example'] },
    });
    for (const query of ['zone.example', 'www.zone.example', TWO]) {
      expect((await touch('live-dns', query)).state).toBe('found');
    }
    expect(await storedDns(admin, 'zone.example')).toEqual([
      `A ${ONE}`,
      'AAAA 2001:db8::1',
      'MX mx.zone.example',
      'NS ns.zone.example',
      'TXT v=spf1 -all',
    ]);
    expect(await storedDns(admin, '_dmarc.zone.example')).toEqual(['TXT v=DMARC1; p=reject']);
    expect(await storedDns(admin, 'www.zone.example')).toContain('CNAME edge.cdn.example');
    expect(await storedDns(admin, 'edge.cdn.example')).toContain(`A ${TWO}`);
  });

  test('tells a name that does not exist from a name server that fails', async () => {
    internet.dns.zone['broken.example'] = 'fail';
    expect((await touch('live-dns', 'absent.example')).state).toBe('empty');
    expect((await touch('live-dns', 'broken.example')).state).toBe('failed');
  });

  test('reads the certificate that a host presents, trusted or not', async () => {
    internet.dns.zone['shop.example'] = { A: ['127.0.0.1'] };
    expect((await touch('live-tls', 'shop.example')).state).toBe('found');
    const { results } = await admin.call('GET /pt/v2/ssl-certificate/search', {
      query: 'shop.example',
      field: 'subjectCommonName',
    });
    expect(results).toMatchObject([
      { subjectAlternativeNames: ['shop.example', 'www.shop.example'] },
    ]);
  });

  test('reads a front page, and follows a redirect only within its host', async () => {
    const { site, dns } = internet;
    dns.zone['shop.example'] = { A: ['127.0.0.1'] };
    site.serve('/', { status: 302, headers: { location: '/home' } });
    site.serve('/home', {
      status: 302,
      headers: {
        server: 'nginx/1.18.0',
        'set-cookie': 'basket=1',
        location: 'https://pay.example/',
      },
      body: `<script src="https://cdn.test/a.js"></script><script>ga('create', 'UA-12345-6')</script>`,
    });
    expect((await touch('live-page', 'shop.example')).state).toBe('found');

    const attributes = async (kind) =>
      JSON.stringify(await stored(`host-attributes/${kind}`, 'shop.example'));
    expect(await attributes('components')).toContain('1.18.0');
    expect(await attributes('cookies')).toContain('basket');
    expect(await attributes('trackers')).toMatch(/UA-12345/i);
    const pairs = await admin.call('GET /pt/v2/host-attributes/pairs', {
      query: 'shop.example',
      direction: 'children',
    });
    expect(pairs.results.map(({ child }) => child).sort()).toEqual(['cdn.test', 'pay.example']);
    expect(dns.queries.map(({ name }) => name)).not.toContain('pay.example');
  });
});
