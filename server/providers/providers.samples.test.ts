import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { readValue } from '#contract/values/values.ts';
import { ask, liveSource, startConnected, storedDns, useProviders } from '#testing/live.ts';
import { samplePath } from '#testing/read-file.ts';
import { findRdapServer } from './rdap-bootstrap.ts';

// The recordings are served from loopback, and names resolve only through the stand-in, so no
// host that a recording names is ever reached.
const bytes = (name) => readFileSync(samplePath(name));
const json = (name) => JSON.parse(bytes(name).toString());

let instance, internet, admin, web;

beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected({ level: 'third-parties' }));
});
afterAll(() => instance.stop());
beforeEach(() => internet.reset());

/** Serves a recording once; any further page is an empty one. */
async function replay(provider, query, body, nothing = undefined) {
  const replies = [{ body }];
  web.serve(`/${provider}/`, () => replies.shift() ?? { body: nothing });
  await useProviders(admin, [provider]);
  return (await ask(instance, admin, query, { again: true }))[provider];
}

test.each([
  ['circl', 'circl.lu', 'passive-dns/circl-circl.lu.cof.ndjson', 'A 149.13.33.14'],
  ['circl', '149.13.33.14', 'passive-dns/circl-149.13.33.14.cof.ndjson', 'A circl.lu'],
  ['otx', 'jppost-tu.top', 'providers/otx-pdns-domain.json', 'A 193.148.69.37'],
  ['otx', '89.35.39.84', 'providers/otx-pdns-ip.json', 'A jppost-ga.co'],
  ['virustotal', 'jppost-ge.top', 'providers/virustotal-domain-resolutions.json', 'A 193.148.69.9'],
  ['virustotal', '45.83.140.140', 'providers/virustotal-ip-resolutions.json', 'A jppost-ayu.top'],
  [
    'urlscan',
    'example.com',
    'providers/urlscan-search.json',
    'AAAA 2606:2800:220:1:248:1893:25c8:1946',
  ],
  ['peer', '195.123.228.14', 'providers/passivetotal-pdns.json', 'A oldertool.xyz'],
])('%s on %s', async (provider, query, sample, record) => {
  const answer = await replay(provider, query, bytes(sample), { data: [], results: [] });
  expect(answer).toMatchObject({ state: 'found', message: null });
  expect(await storedDns(admin, query, { sources: provider })).toContain(record);
});

test.each([
  ['crt.sh', 'ct/crtsh-example.com.json'],
  ['certspotter', 'ct/certspotter-example.com.json'],
])('%s on example.com', async (provider, sample) => {
  const answer = await replay(provider, 'example.com', bytes(sample), []);
  expect(answer).toMatchObject({ state: 'found', records: json(sample).length });
});

test('InternetDB and Shodan on recorded hosts', async () => {
  const host = json('providers/internetdb-with-vulns.json');
  const [banner] = json('providers/shodan-search.json').matches;
  await replay('internetdb', host.ip, host);
  await replay('shodan', banner.ip_str, { data: [banner] });
  async function portsOf(query) {
    const { results } = await admin.call('GET /pt/v2/services', { query, timeout: 0, size: 500 });
    return new Set(results.map(({ portNumber }) => portNumber));
  }
  expect(await portsOf(host.ip)).toEqual(new Set(host.ports));
  expect(await portsOf(banner.ip_str)).toContain(banner.port);
});

test.each([
  ['google.com', 'https://rdap.verisign.com/com/v1/'],
  ['193.0.6.1', 'https://rdap.db.ripe.net/'],
  ['2001:4860::1', 'https://rdap.arin.net/registry/'],
  ['AS13335', 'https://rdap.arin.net/registry/'],
  ['google.de', null],
])('IANA’s bootstrap files send %s to %s', async (query, server) => {
  const outbound = {
    http: async ({ url }) => ({ status: 200, body: bytes(`rdap/bootstrap${url}`) }),
  };
  const call = { subject: readValue(query), address: '', outbound, remember: (_, load) => load() };
  expect(await findRdapServer(call)).toBe(server);
});

test.each([
  ['google.com', 'rdap/domain-google.com.json'],
  ['130.59.31.80', 'rdap/ip-130.59.0.0-ripe.json'],
  ['AS13335', 'rdap/autnum-13335.json'],
])('RDAP on %s', async (query, sample) => {
  const keys = ['com', '130.0.0.0/8', '13335'];
  web.serve('/registry/', { body: { ...json(sample), links: [] } });
  const answer = await replay('rdap', query, { services: [[keys, [`${web.url}/registry`]]] });
  expect(answer.state).toBe('found');
  expect((await admin.request('GET /pt/v2/whois', { query, timeout: 0 })).status).toBe(200);
});

test.each([
  ['google.de', 'google.de.txt', 'found'],
  ['limited.de', 'throttled-de.txt', 'rate-limited'],
  ['absent.de', 'not-found-com.txt', 'empty'],
])('WHOIS on %s', async (query, sample, state) => {
  const replies = [`whois: ${internet.whois.host}\n`, bytes(`whois/${sample}`)];
  Object.defineProperty(internet.whois.answers, query, { get: () => replies.shift() });
  expect((await replay('rdap', query, { services: [] })).state).toBe(state);
});

const file = (name) => () => name;

test.each([
  ['cisa-kev', file('kev/known_exploited_vulnerabilities.json')],
  ['epss', file('epss/epss_scores-2022-02-04.csv.gz')],
  ['nvd', file('nvd/api-page.json')],
  ['attack', file('attack/G0016-APT29.json')],
  ['misp-galaxy', (name) => `misp/galaxy/${name}`],
  ['misp-warninglists', file('misp/warninglists/sinkholes.json')],
  ['threatfox', file('abusech/threatfox-get-iocs.json')],
  ['urlhaus', file('abusech/urlhaus-country-feed.csv')],
])('the feed %s', async (name, sampleFor) => {
  web.serve(`/${name}`, ({ path }) => ({ body: bytes(sampleFor(path.split('/').at(-1))) }));
  const key = (await liveSource(admin, name)).key ? 'key' : undefined;
  await admin.call('POST /api/v1/live-sources/:name', {
    name,
    enabled: true,
    acceptTerms: true,
    key,
  });
  await instance.settled();
  expect(await liveSource(admin, name)).toMatchObject({
    error: null,
    lastResult: expect.stringMatching(/^[\d,]+ read, [\d,]+ new$/),
  });
});

test('a MISP feed, of which only some events were recorded', async () => {
  const isRecorded = ([uuid]) => existsSync(samplePath(`misp/feed/${uuid}.json`));
  const manifest = Object.entries(json('misp/feed/manifest.json')).filter(isRecorded);
  web.serve('/circl-osint/', ({ path }) => ({
    body: bytes(`misp/feed/${path.split('/').at(-1)}`),
  }));
  web.serve('/circl-osint/manifest.json', { body: Object.fromEntries(manifest) });
  await admin.call('POST /api/v1/live-sources/:name', { name: 'circl-osint', enabled: true });
  await instance.settled();
  expect((await liveSource(admin, 'circl-osint')).health).toBe('ok');
  expect(web.requests).toHaveLength(4);
});
