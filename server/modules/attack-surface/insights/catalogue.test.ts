import { describe, expect, test } from 'vitest';
import { DAY_MS } from '#contract/time.ts';
import { identify } from '#server/modules/attack-surface/matching/products.ts';
import { supportTable } from '#server/modules/attack-surface/matching/support.ts';
import { builtInSupportDates } from '#server/records/support-dates/support-dates.ts';
import { catalogue } from './catalogue.ts';

const NOW = Date.UTC(2026, 5, 1);
const inDays = (days) => NOW + days * DAY_MS;
const seen = { firstSeen: NOW, lastSeen: NOW, endedAt: null, source: 'test', outside: true };
const place = { address: '192.0.2.1', protocol: 'tcp', port: 443 };

const NOTHING = {
  name: 'example.com',
  kind: 'domain',
  now: NOW,
  services: [],
  scannedFromOutside: false,
  components: [],
  certificates: [],
  registrations: [],
  dns: [],
  emptyAnswers: [],
  scannerFindings: [],
  mentions: null,
  cves: [],
  published: { cves: true, kev: true, epss: true },
  supportOf: supportTable(await builtInSupportDates()),
};

function php(version) {
  const names = { product: identify('php', 'php'), label: 'PHP', banner: `PHP ${version}` };
  return {
    components: [{ ...seen, ...place, ...names, category: 'Framework', version, release: version }],
  };
}

function cve(rating) {
  const { components } = php('7.4.3');
  const match = { range: 'before 8', fixedIn: '8', note: null };
  const full = { cvss: 5, epss: 0.01, published: 0, exploitedSince: null, ...rating };
  const found = {
    id: 'CVE-2024-1001',
    by: 'version',
    component: components[0],
    match,
    rating: full,
  };
  return { components, cves: [found] };
}

const scanner = (severity) => ({
  scannerFindings: [
    { ...seen, ...place, tool: 'nuclei', check: 'x', title: 'X', severity, cves: [] },
  ],
});
const service = (port, name, fields = {}) => ({
  services: [{ ...seen, ...place, port, name, guessed: false, exposed: true, ...fields }],
});
const registration = (days, statuses = []) => ({
  registrations: [{ ...seen, expires: inDays(days), statuses }],
});
const record = (name, type, value, fields = {}) => ({ ...seen, name, type, value, ...fields });
const texts = (...values) => ({ dns: values.map((value) => record('example.com', 'TXT', value)) });
const dmarc = (value) => ({ dns: [record('_dmarc.example.com', 'TXT', value)] });
const address = (value, fields = {}) => ({ dns: [record('example.com', 'A', value, fields)] });
const alias = (lastSeen) => ({
  dns: [record('example.com', 'CNAME', 'b.test'), record('b.test', 'A', '192.0.2.1', { lastSeen })],
});

function certificate(fields = {}) {
  const sound = {
    subject: { CommonName: ['example.com'] },
    issuer: { CommonName: ['Example CA'] },
    names: [],
    notAfter: inDays(60),
    keyType: 'rsa',
    keyBits: 2048,
    signatureAlgorithm: 'sha256WithRSAEncryption',
  };
  return { certificates: [{ ...seen, port: 443, certificate: { ...sound, ...fields } }] };
}

/** By insight: evidence on which it fires, and the nearest on which it must not. */
const CASES = {
  101: [cve({ exploitedSince: 0 }), cve({ cvss: 10 })],
  102: [cve({ cvss: 9 }), cve({ cvss: 9.8, exploitedSince: 0 })],
  103: [cve({ epss: 0.5 }), cve({ epss: 0.49 })],
  104: [cve({ cvss: 7 }), cve({ cvss: 6.9 })],
  105: [cve({ cvss: null }), cve({ cvss: 7 })],
  201: [scanner('critical'), scanner('medium')],
  202: [scanner('medium'), scanner('low')],
  203: [scanner('low'), scanner('info')],
  301: [service(3307, 'mysql'), service(3306, 'http')],
  302: [service(3389, null), service(443, 'http')],
  303: [service(445, 'microsoft-ds'), service(22, 'ssh')],
  304: [service(21, 'ftp'), service(990, 'ftps')],
  305: [service(2222, 'ssh'), { scannedFromOutside: true }],
  401: [certificate({ notAfter: inDays(-1) }), certificate({ notAfter: inDays(1) })],
  402: [certificate({ notAfter: inDays(30) }), certificate({ notAfter: inDays(31) })],
  403: [certificate({ issuer: { CommonName: ['example.com'] } }), certificate()],
  404: [certificate({ keyBits: 1024 }), certificate({ keyType: 'ec', keyBits: 256 })],
  405: [
    certificate({ subject: { CommonName: ['*.example.com'] } }),
    certificate({ subject: { CommonName: ['b.test'] }, names: ['example.com'] }),
  ],
  501: [registration(-1), registration(1)],
  502: [registration(30), registration(31)],
  503: [registration(99, ['active']), registration(99, ['client transfer prohibited'])],
  504: [
    { registrations: [{ ...seen, expires: null, statuses: [], notRegistered: true }] },
    registration(-1),
  ],
  601: [alias(inDays(-9)), alias(NOW)],
  602: [address('10.0.0.5'), address('192.0.2.1')],
  701: [texts('verification=1'), texts('verification=1', 'v=spf1 -all')],
  702: [texts('v=spf1 mx +all'), texts('v=spf1 redirect=b.test')],
  703: [texts('v=spf1 -all'), dmarc('v=DMARC1; p=none')],
  704: [dmarc('v=DMARC1; sp=reject; p=none'), dmarc('v=DMARC1; sp=none; p=reject')],
  801: [php('7.4.3'), php('8.2.1')],
  901: [{ mentions: [{ ...seen, title: 'A report' }] }, { mentions: [] }],
};

const check = (id, evidence) =>
  catalogue.find((insight) => insight.id === id).check({ ...NOTHING, ...evidence });

describe.each(catalogue)('$name', ({ id }) => {
  test('fires', () => expect(check(id, CASES[id][0])).toHaveLength(1));
  test('does not fire', () => expect(check(id, CASES[id][1])).toEqual([]));
  test('is not checked without its data', () => expect(check(id, {})).toBeNull());
});

test('what was seen from inside is no exposure', () => {
  expect(check(301, service(3306, 'mysql', { exposed: false }))).toBeNull();
  expect(check(602, address('10.0.0.5', { outside: false }))).toBeNull();
});

test('known-exploited CVEs are not checked until the catalogue is imported', () => {
  const published = { cves: true, kev: false, epss: false };
  expect(check(101, { ...cve({}), published })).toBeNull();
});

test('two SPF records at once are a flaw, and so is a SHA-1 signature', () => {
  expect(check(702, texts('v=spf1 a -all', 'v=spf1 mx -all'))[0].title).toMatch(/More than one/);
  const signed = certificate({ signatureAlgorithm: 'sha1WithRSAEncryption' });
  expect(check(404, signed)[0].title).toBe('Certificate is signed with SHA1');
});

test.each([
  ['oracle:mysql', '8.0.36', 1],
  ['oracle:mysql', '8.4.2', 0],
  ['openssl:openssl', '3.0.13', 1],
  ['openssl:openssl', '1.1.1k', 1],
  ['apache:tomcat', '10.0.27', 1],
  ['apache:tomcat', '10.1.30', 0],
  ['apache:tomcat', '9.0.90', 0],
  ['apache:tomcat', '10', undefined],
  ['apache:http_server', '2.2', 1],
  ['igor_sysoev:nginx', '1.17.3', 1],
  ['microsoft:iis', '7.5', 1],
  ['angularjs:angular.js', '1.8.2', 1],
  ['microsoft:exchange_server', '15.2.1544', undefined],
])('at the end of 2026, %s %s has %s end-of-life findings', (name, release, count) => {
  const components = [
    { ...seen, ...place, product: identify(...name.split(':')), release, banner: '' },
  ];
  expect(check(801, { components, now: Date.UTC(2026, 11, 1) })?.length).toBe(count);
});
