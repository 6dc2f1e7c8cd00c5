import assert from 'node:assert/strict';
import type { Input } from '#contract/routes.ts';
import { BUSY_ADDRESS, manySightings } from './dns-data.ts';
import { cachedFile, report, reportLatency, scratchFolder } from './harness.ts';
import {
  addressOfSite,
  certificates,
  CHANGING_SITES,
  COMMON_ISSUER,
  COMMON_SITES,
  domainOf,
  hostOf,
  ownerOf,
  PRESENTERS,
  PRIVACY,
  registrations,
  sha1Of,
  SHARED_SITES,
  SITES,
  VERSIONS,
} from './records-data.ts';
import { type BenchServer, serve, spoor } from './spoor.ts';

/** Of 100 calls, p99 leaves out one: the call that starts a thread of the pool. */
const TAB = { calls: 100, atMostMs: 100 };
const FIRST_PAGE = { size: 25 };
const WHOIS_SEARCH = 'GET /pt/v2/whois/search';
const CERTIFICATE_SEARCH = 'GET /pt/v2/ssl-certificate/search';

/** One that has an owner and an issuer of its own. */
const anySite = (call: number): number => ((call * 7919) % Math.floor(SITES / 2)) * 2 + 1;

type Search<Asked> = [label: string, askedOf: (site: number) => Asked, total: number];

const WHOIS_SEARCHES: Search<Input<typeof WHOIS_SEARCH>>[] = [
  ['a rare organization', (site) => ({ field: 'organization', query: ownerOf(site) }), 1],
  ['a common e-mail address', () => ({ field: 'email', query: PRIVACY.email }), COMMON_SITES],
  ['a rare keyword', (site) => ({ query: `mail-${site}.test` }), 1],
  ['a keyword in one common holder', () => ({ query: 'veiled' }), COMMON_SITES],
  ['a keyword in 100 name servers', () => ({ query: 'parking' }), SITES],
];

const CERTIFICATE_SEARCHES: Search<Input<typeof CERTIFICATE_SEARCH>>[] = [
  ['a rare name', (site) => ({ field: 'subjectCommonName', query: hostOf(site) }), 1],
  [
    'a common issuer',
    () => ({ field: 'issuerOrganizationName', query: COMMON_ISSUER }),
    COMMON_SITES,
  ],
  ['a rare keyword', (site) => ({ query: ownerOf(site) }), 1],
  ['a keyword in one common issuer', () => ({ query: 'gratis' }), COMMON_SITES],
];

async function measureWhois(server: BenchServer): Promise<void> {
  await reportLatency('WHOIS of a host', TAB, async (call) => {
    const record = await server.call('GET /pt/v2/whois', { query: hostOf(anySite(call)) });
    assert.equal('organization' in record && record.organization, ownerOf(anySite(call)));
  });
  await reportLatency(`WHOIS history of ${VERSIONS} versions`, TAB, async (call) => {
    const query = domainOf(call % CHANGING_SITES);
    const history = await server.call('GET /pt/v2/whois', { query, history: true });
    assert.equal('results' in history && history.results.length, VERSIONS);
  });
  for (const [label, askedOf, total] of WHOIS_SEARCHES) {
    await reportLatency(`WHOIS by ${label}`, TAB, async (call) => {
      const found = await server.call(WHOIS_SEARCH, { ...askedOf(anySite(call)), ...FIRST_PAGE });
      assert.equal(found.totalRecords, total);
      assert.equal(found.results.length, Math.min(total, FIRST_PAGE.size));
    });
  }
  await reportLatency('WHOIS by a keyword in every domain', TAB, async () => {
    const found = await server.call(WHOIS_SEARCH, { query: 'site-', ...FIRST_PAGE });
    assert.equal(found.totalRecords, Math.min(SITES, 2000));
  });
}

async function measureCertificates(server: BenchServer): Promise<void> {
  for (const [label, queryOf] of [
    ['a name', hostOf],
    ['an address', addressOfSite],
  ] as const) {
    await reportLatency(`Certificates of ${label}`, TAB, async (call) => {
      const site = anySite(call);
      const { results } = await server.call('GET /api/v1/certificates', { query: queryOf(site) });
      assert.ok(results.some(({ sha1 }) => sha1 === sha1Of(site)));
    });
  }
  await reportLatency(`Certificates of an address with ${SHARED_SITES}`, TAB, async () => {
    const { results } = await server.call('GET /api/v1/certificates', { query: BUSY_ADDRESS });
    assert.equal(results[0]?.sha1, sha1Of(SHARED_SITES));
  });
  await reportLatency('Summary counts of that address', TAB, async () => {
    const card = await server.call('GET /pt/v2/cards/summary', { query: BUSY_ADDRESS });
    assert.equal(card.data_summary.certificates?.count, Math.min(SHARED_SITES, 300));
  });
  await reportLatency(`The page of a certificate on ${PRESENTERS} servers`, TAB, async () => {
    const { id } = await server.call('GET /pt/v2/ssl-certificate', { query: sha1Of(0) });
    const servers = await server.call('GET /api/v1/certificates/:id/servers', { id });
    // Its own site presents it too, by name and by address.
    assert.equal(servers.total, PRESENTERS + 2);
  });
  for (const [label, askedOf, total] of CERTIFICATE_SEARCHES) {
    await reportLatency(`Certificates by ${label}`, TAB, async (call) => {
      const asked = { ...askedOf(anySite(call)), ...FIRST_PAGE };
      const found = await server.call(CERTIFICATE_SEARCH, asked);
      assert.equal(found.totalRecords, total);
      assert.equal(found.results.length, Math.min(total, FIRST_PAGE.size));
    });
  }
  await reportLatency('Certificates by a keyword in every name', TAB, async () => {
    const found = await server.call(CERTIFICATE_SEARCH, { query: 'site-', ...FIRST_PAGE });
    assert.equal(found.results.length, FIRST_PAGE.size);
    assert.equal(found.partial, SITES * 2 > 2000);
  });
}

export async function run(): Promise<void> {
  const dataDir = scratchFolder(await manySightings());
  const files = [
    await cachedFile('registrations.jsonl', registrations),
    await cachedFile('certificates.jsonl', certificates),
  ];
  const { seconds } = await spoor('import', ...files, '--data', dataDir);
  report(`Import of ${SITES} registrations and as many certificates`, seconds, 's');

  const server = await serve(dataDir);
  await measureWhois(server);
  await measureCertificates(server);
  await server.stop();
}
