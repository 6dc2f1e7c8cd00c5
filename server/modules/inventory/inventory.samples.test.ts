import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { ESTATE, ESTATE_SEEDS, findAssets, SHA1 } from '#testing/inventory.ts';
import { samplePath } from '#testing/read-file.ts';

const API = '/v1/globalinventory';

let instance;
let admin;
beforeAll(async () => {
  instance = await startInstance({ offline: true });
  admin = instance.admin;
  for (const file of ESTATE) await admin.upload(file);
  await admin.upload('192.0.2.0\t192.0.2.127\t64496\tGB\tEXAMPLE\n');
  await admin.call('POST /api/v1/inventory/seeds', { values: [...ESTATE_SEEDS, 'AS64496'] });
  await instance.settled();
}, 30_000);
afterAll(() => instance.stop());

test('a scan of scanme.nmap.org brings in that host, and nothing else of its hosting company', async () => {
  const { stranger: lead } = instance;
  await lead.call('POST /api/v1/inventory/seeds', { values: ['nmap.org'] });
  await lead.uploadSample('nmap/scanme-apache-2.4.7.xml');

  const assets = await findAssets(lead, undefined, { brief: false });
  expect(assets.map(({ name, state }) => `${state} ${name}`)).toEqual(
    ['45.33.32.156', 'http://scanme.nmap.org/', 'nmap.org', 'scanme.nmap.org'].map(
      (name) => `CONFIRMED ${name}`,
    ),
  );
  const { asset } = assets[3];
  expect(asset.ipAddresses).toMatchObject([{ value: '45.33.32.156' }]);
  expect(asset.services.map(({ port }) => port)).toEqual(expect.arrayContaining([22, 80]));
  expect(asset.webComponents).toContainEqual(
    expect.objectContaining({ webComponentName: 'Apache', webComponentVersion: '2.4.7' }),
  );
});

/** Scores of a reputation service, and names for its rank bands, which have no counterpart here. */
const NOT_SERVED = /hostCore\.(count|.*Score|.*SequenceCount)$|_meta\.labels\./;

/** Where our reply lacks a recorded key, or has another type under it. Null and empty lists fit any. */
function mismatches(recorded, ours, path = '') {
  if (recorded === null || ours === null || NOT_SERVED.test(path)) return [];
  const [expected, actual] = [recorded, ours].map((value) =>
    Array.isArray(value) ? 'array' : typeof value,
  );
  if (expected !== actual) return [`${path}: ${actual}, not ${expected}`];
  if (expected === 'array') {
    return recorded.length && ours.length ? mismatches(recorded[0], ours[0], `${path}[]`) : [];
  }
  if (expected !== 'object') return [];
  return Object.keys(recorded).flatMap((key) =>
    mismatches(recorded[key], ours[key], `${path}.${key}`),
  );
}

const asset = (type, name) => () => admin.call(`GET ${API}/assets/:type`, { type, name });
const add = () =>
  admin.call(`POST ${API}/assets/add`, {
    assets: [{ name: 'added.example' }],
    properties: [{ name: 'state', value: 'CANDIDATE' }],
  });

test.each(
  Object.entries({
    'asset.as': asset('AS', '64496'),
    'asset.contact': asset('CONTACT', 'dns@example.com'),
    'asset.domain': asset('DOMAIN', 'example.com'),
    'asset.host': asset('HOST', 'blog.example.com'),
    'asset.ip-address': asset('IP_ADDRESS', '198.51.100.8'),
    'asset.ip-block': asset('IP_BLOCK', '192.0.2.0/25'),
    'asset.page': asset('PAGE', 'http://blog.example.com/'),
    'asset.ssl-cert': asset('SSL_CERT', SHA1),
    connected: () => admin.call(`GET ${API}/assets/host/connected`, { name: 'blog.example.com' }),
    deltas: () => admin.call(`GET ${API}/deltas`),
    'deltas-summary': () => admin.call(`GET ${API}/deltas/summary`),
    add,
    task: async () => admin.call(`GET ${API}/task/:id`, { id: (await add()).identifier }),
  }),
)('the reply has the keys and types of inventory-%s', async (name, ask) => {
  const recorded = JSON.parse(
    readFileSync(samplePath(`../contract/recorded/inventory-${name}.json`), 'utf8'),
  );
  expect(mismatches(recorded, await ask())).toEqual([]);
});
