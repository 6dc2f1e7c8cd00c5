import fc from 'fast-check';
import { DAY_MS } from '#contract/time.ts';
import { CVES } from '#server/modules/attack-surface/flaws.fixture.ts';
import { asks, connects } from '#server/modules/intel/matches/sensor.fixture.ts';
import { tlsxLine } from '#testing/certificate-lines.ts';
import { answers, findAssets, registration, setProperty } from '#testing/inventory.ts';
import { mispEvent } from '#testing/misp-event.ts';
import { SCAN_START } from '#testing/nmap-xml.ts';
import { weightedOperation } from '#testing/property.ts';
import { nessusItem, nessusScan } from '#testing/scanner-files.ts';
import { scanOf } from '#testing/surface.ts';

// The values are few, so that operations often meet on one.
const name = fc.constantFrom(
  'example.com',
  'www.example.com',
  'vpn.example.com',
  'www.supplier.example',
  'evil.example',
);
const address = fc.constantFrom('192.0.2.1', '192.0.2.2', '198.51.100.7', '10.0.0.7');
const machine = fc.constantFrom('10.0.0.5', '10.0.0.6', '10.0.0.8');
const indicators = fc.uniqueArray(fc.oneof(name, address), { minLength: 1, maxLength: 4 });
const sensor = fc.constantFrom('office', 'edge');
const ports = fc.constantFrom(
  {},
  { 443: 'f5:nginx:1.19.0' },
  { 443: 'f5:nginx:1.20.1', 23: 'telnet' },
);
/** Some ages lie on each side of each retention period. */
const daysAgo = fc.constantFrom(1, 2, 20, 70, 200);
const retention = fc.constantFrom(null, 10, 100);
/** Chooses among whatever exists when the operation runs. */
const choice = fc.nat(20);

const START = Date.now();
const timeOf = (days) => new Date(START - days * DAY_MS).toISOString();
const scanDay = (days) => Math.floor((START - SCAN_START * 1000) / DAY_MS) - days;

async function withOne(items, index, act) {
  if (items.length > 0) await act(items[index % items.length]);
}

async function withListed(user, route, index, act) {
  await withOne((await user.call(route)).results, index, act);
}

/** Each entry: how often it is drawn, its arguments, and what an admin does with them. */
export const OPERATIONS = {
  resolve: [
    6,
    { name, address, sensor, daysAgo },
    (user, { name, address, sensor, daysAgo }) =>
      user.upload(answers([[name, 'A', address]], timeOf(daysAgo)), { source: sensor }),
  ],
  alias: [
    2,
    { name, target: name, sensor, daysAgo },
    (user, { name, target, sensor, daysAgo }) =>
      user.upload(answers([[name, 'CNAME', target]], timeOf(daysAgo)), { source: sensor }),
  ],
  ask: [
    3,
    { machine, name, sensor, daysAgo },
    (user, { machine, name, sensor, daysAgo }) =>
      user.upload(asks(machine, name, timeOf(daysAgo)), { source: sensor }),
  ],
  connect: [
    2,
    { machine, address, sensor, daysAgo },
    (user, { machine, address, sensor, daysAgo }) =>
      user.upload(connects(machine, address, timeOf(daysAgo)), { source: sensor }),
  ],
  scan: [
    5,
    { host: fc.oneof(name, address), ports, daysAgo },
    (user, { host, ports, daysAgo }) => user.upload(scanOf(scanDay(daysAgo), { [host]: ports })),
  ],
  rescan: [
    3,
    {
      day: fc.constantFrom(1, 8, 15),
      isFound: fc.boolean(),
      policy: fc.constantFrom('A', 'B'),
      complete: fc.boolean(),
    },
    (user, { day, isFound, policy, complete }) =>
      user.upload(nessusScan(day, isFound ? [nessusItem(20001)] : [], { policy }), { complete }),
  ],
  presentCertificate: [
    3,
    { name, address, hash: fc.constantFrom('a', 'b'), daysAgo },
    (user, { name, address, hash, daysAgo }) =>
      user.upload(
        tlsxLine({
          timestamp: timeOf(daysAgo),
          host: name,
          ip: address,
          subject_cn: hash === 'a' ? 'www.example.com' : 'www.supplier.example',
          issuer_cn: 'Example CA',
          serial: hash,
          not_after: '2024-06-01T00:00:00Z',
          fingerprint_hash: { sha1: hash.repeat(40) },
        }),
      ),
  ],
  register: [
    2,
    {
      domain: fc.constantFrom('example.com', 'evil.example'),
      owner: fc.constantFrom('dns@example.com', 'x@other.example'),
      daysAgo,
    },
    (user, { domain, owner, daysAgo }) =>
      user.upload(registration(domain, { 'Registrant Email': owner }, timeOf(daysAgo))),
  ],
  importCves: [1, {}, (user) => user.upload(CVES)],
  importEvent: [
    3,
    { version: fc.nat(4), indicators, source: fc.constantFrom('feed', 'mirror') },
    (user, { version, indicators, source }) =>
      user.upload(mispEvent(version, indicators), { source }),
  ],
  writeArticle: [
    1,
    { name },
    (user, { name }) =>
      user.call('POST /api/v1/articles', {
        title: 'Ours',
        indicators: [{ type: 'domain', value: name }],
      }),
  ],

  undoImport: [
    5,
    { choice },
    (user, { choice }) =>
      withListed(user, 'GET /api/v1/imports', choice, ({ id }) =>
        user.call('DELETE /api/v1/imports/:id', { id }),
      ),
  ],
  undoDay: [
    1,
    { sensor, daysAgo },
    async (user, { sensor, daysAgo }) => {
      const { results } = await user.call('GET /api/v1/sources', { filter: sensor });
      const start = timeOf(daysAgo).slice(0, 10);
      await withOne(results, 0, ({ id }) =>
        user.call('DELETE /api/v1/sources/:id/days', { id, start }),
      );
    },
  ],
  deleteArticle: [
    1,
    { choice },
    async (user, { choice }) =>
      withOne((await user.call('GET /pt/v2/articles')).articles ?? [], choice, ({ guid }) =>
        user.call('DELETE /api/v1/articles/:guid', { guid }),
      ),
  ],
  removeSource: [
    2,
    { choice },
    (user, { choice }) =>
      withListed(user, 'GET /api/v1/sources', choice, ({ id }) =>
        user.call('DELETE /api/v1/sources/:id', { id }),
      ),
  ],
  limitSource: [
    2,
    { choice, retention },
    (user, { choice, retention }) =>
      withListed(user, 'GET /api/v1/sources', choice, ({ id }) =>
        user.call('POST /api/v1/sources/:id', { id, retentionDays: retention }),
      ),
  ],
  limitContacts: [
    1,
    { retention },
    (user, { retention }) => user.call('PUT /api/v1/contacts/retention', { days: retention }),
  ],
  moveSource: [
    1,
    { choice, vantage: fc.constantFrom('inside', 'outside') },
    (user, { choice, vantage }) =>
      withListed(user, 'GET /api/v1/sources', choice, ({ id }) =>
        user.call('POST /api/v1/sources/:id', { id, vantage }),
      ),
  ],

  // Drawn more often than its removal, since without a seed there are no findings to compare.
  addSeed: [
    5,
    { seed: fc.constantFrom('example.com', '192.0.2.0/25') },
    (user, { seed }) => user.call('POST /api/v1/inventory/seeds', { values: [seed] }),
  ],
  removeSeed: [
    1,
    { choice },
    (user, { choice }) =>
      withListed(user, 'GET /api/v1/inventory/seeds', choice, ({ id }) =>
        user.call('DELETE /api/v1/inventory/seeds/:id', { id }),
      ),
  ],
  toggleVendor: [
    1,
    {},
    async (user) => {
      const [vendor] = (await user.call('GET /api/v1/vendors')).results;
      if (vendor) {
        await user.call('DELETE /api/v1/vendors/:id', { id: vendor.id });
      } else {
        await user.call('POST /api/v1/vendors', { name: 'Supplier', seeds: ['supplier.example'] });
      }
    },
  ],
  decideAsset: [
    2,
    { choice, state: fc.constantFrom('CONFIRMED', 'CANDIDATE', 'ASSOCIATED_THIRDPARTY') },
    async (user, { choice, state }) =>
      withOne(await findAssets(user), choice, ({ name, type }) =>
        setProperty(user, { name, type }, 'state', state),
      ),
  ],
  countInternal: [
    1,
    { includeInternal: fc.boolean() },
    (user, setting) => user.call('PUT /api/v1/attack-surface/settings', setting),
  ],
  triage: [
    2,
    { choice, action: fc.constantFrom('dismiss', 'fix') },
    (user, { choice, action }) =>
      withListed(user, 'GET /api/v1/attack-surface/findings', choice, ({ id }) =>
        user.call('POST /api/v1/attack-surface/triage', {
          targets: [{ finding: id }],
          action,
          reason: 'Known',
        }),
      ),
  ],
};

export const operation = weightedOperation(OPERATIONS);
