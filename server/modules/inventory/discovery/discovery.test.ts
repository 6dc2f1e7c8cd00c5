import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import {
  answers,
  assetNames,
  certificate,
  ESTATE,
  ESTATE_SEEDS,
  findAssets,
  leaf,
  setProperty,
  SHA1,
} from '#testing/inventory.ts';

let instance;
let tenants = 0;
beforeAll(async () => void (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

const newTenant = () => instance.addUser(`lead@${++tenants}.example`, 'admin', `Tenant ${tenants}`);

async function addSeeds(client, values, excluded = false) {
  await client.call('POST /api/v1/inventory/seeds', { values, excluded });
  await instance.settled();
}

async function reasons(client) {
  await instance.settled();
  return Object.fromEntries(
    (await findAssets(client)).map(({ type, name, state, reason }) => [
      `${type} ${name}`,
      `${state}: ${reason}`,
    ]),
  );
}

const DISCOVERED = {
  'DOMAIN example.com': 'CONFIRMED: Given as a seed',
  'IP_BLOCK 192.0.2.0/25': 'CONFIRMED: Given as a seed',
  'HOST example.com': 'CONFIRMED: The host at the top of example.com',
  ...Object.fromEntries(
    ['www', 'intranet', 'blog', 'vps', 'old', 'shop', 'ns1', 'static', 'a7.sites'].map((label) => [
      `HOST ${label}.example.com`,
      'CONFIRMED: A name under example.com',
    ]),
  ),
  'HOST *.sites.example.com':
    'CONFIRMED: Wildcard DNS: stands for the names beneath it that only point to 192.0.2.20',
  ...Object.fromEntries(
    [10, 11, 12, 20].map((last) => [
      `IP_ADDRESS 192.0.2.${last}`,
      'CONFIRMED: An address inside 192.0.2.0/25',
    ]),
  ),
  'IP_ADDRESS 10.0.0.7': 'CONFIRMED: The private address of intranet.example.com',
  'IP_ADDRESS 198.51.100.8': 'CONFIRMED: The scanned address of vps.example.com',
  'PAGE http://blog.example.com/': 'CONFIRMED: Served by blog.example.com',
  'PAGE http://a7.sites.example.com/': 'CONFIRMED: Served by a7.sites.example.com',
  [`SSL_CERT ${SHA1}`]: 'CONFIRMED: Issued for shop.example.com',
  'CONTACT dns@example.com': 'CONFIRMED: A contact in the registration of example.com',
  'IP_ADDRESS 198.51.100.9': 'CANDIDATE: old.example.com points to it, but no scan ties them',
  'DOMAIN promo.example': 'CANDIDATE: promo.example points to 192.0.2.11, an approved address',
  'DOMAIN sister.example': 'CANDIDATE: Named on one certificate with shop.example.com',
  'DOMAIN by-mail.example':
    'CANDIDATE: Registered with the e-mail address dns@example.com, as is example.com',
  'DOMAIN by-name.example': 'CANDIDATE: Registered to Example Ltd, as is example.com',
  'DOMAIN by-server.example': 'CANDIDATE: Uses the name server ns1.example.com',
  'HOST edge.cdn.example':
    'ASSOCIATED_THIRDPARTY: The target of the CNAME record of static.example.com',
  'IP_ADDRESS 203.0.113.40':
    'ASSOCIATED_THIRDPARTY: static.example.com reaches it through an alias for another owner’s name',
  'PAGE http://static.example.com/': 'CONFIRMED: Served by static.example.com',
  'HOST in.mailer.example': 'ASSOCIATED_THIRDPARTY: The target of the MX record of example.com',
  'IP_ADDRESS 203.0.113.5':
    'ASSOCIATED_THIRDPARTY: Shared hosting: it serves blog.example.com and other owners’ domains',
  [`SSL_CERT ${'cd'.repeat(20)}`]:
    'ASSOCIATED_THIRDPARTY: A hoster’s certificate: it names blog.example.com among other owners’ domains',
};

test('seeds and data give the same assets, for the same reasons, in any order', async () => {
  const steps = [
    ...ESTATE.map((file) => (client) => client.upload(file)),
    ...ESTATE_SEEDS.map((seed) => (client) => addSeeds(client, [seed])),
  ];
  const shuffled = fc.sample(fc.shuffledSubarray(steps, { minLength: steps.length }), {
    seed: 6,
    numRuns: 1,
  });
  const seedsFirst = [...steps.slice(ESTATE.length), ...steps.slice(0, ESTATE.length)];

  const results = [];
  for (const order of [seedsFirst, steps.toReversed(), ...shuffled]) {
    const client = await newTenant();
    for (const step of order) await step(client);

    expect(await reasons(client)).toEqual(DISCOVERED);
    const assets = await findAssets(client, leaf('lastSeen', 'NOT_NULL'), { sort: 'type' });
    results.push(
      assets.map(({ name, firstSeen, lastSeen, internal, ports, components }) => [
        name,
        firstSeen,
        lastSeen,
        internal,
        ports,
        components,
      ]),
    );
  }
  for (const result of results) expect(result).toEqual(results[0]);
  const partial = await instance.services.workspace
    .selectFrom('discoveryRuns')
    .select('id')
    .where('full', '=', 0)
    .execute();
  expect(partial.length).toBeGreaterThan(5);
}, 60_000);

test('a name is internal until it is seen from outside', async () => {
  const client = await newTenant();
  await addSeeds(client, ['example.com']);
  await client.upload(ESTATE[0]);
  const internal = () => assetNames(client, leaf('internal', 'EQ', true));
  expect(await internal()).toEqual(['10.0.0.7', 'intranet.example.com']);

  await client.upload(certificate(SHA1, ['www.example.com', 'intranet.example.com']));
  expect(await internal()).toEqual(['10.0.0.7']);
});

test('a stored wildcard explains even one name, but not a usual one or one with another address', async () => {
  const client = await newTenant();
  await addSeeds(client, ['example.com']);
  const wild = ['*', 'qzx', 'www'].map((label) => [`${label}.example.com`, 'A', '192.0.2.1']);
  await client.upload(answers([...wild, ['own.example.com', 'A', '192.0.2.2']]));
  expect(await assetNames(client, leaf('type', 'EQ', 'HOST'))).toEqual([
    '*.example.com',
    'own.example.com',
    'www.example.com',
  ]);
});

test('an AS seed brings its announced blocks and the addresses seen in them', async () => {
  const client = await newTenant();
  await addSeeds(client, ['AS64496']);
  await client.upload(
    answers([
      ['a.example', 'A', '192.0.2.9'],
      ['b.example', 'A', '198.51.100.9'],
    ]),
  );
  await client.upload(
    '192.0.2.0\t192.0.2.255\t64496\tGB\tEXAMPLE\n198.51.100.0\t198.51.100.255\t64497\tGB\tOTHER\n',
  );
  expect(await assetNames(client, leaf('state', 'EQ', 'CONFIRMED'))).toEqual([
    '192.0.2.0/24',
    '192.0.2.9',
    'AS64496',
  ]);
});

test('decisions stand, exclusions prune, and removing a seed takes what it said', async () => {
  const client = await newTenant();
  for (const file of ESTATE) await client.upload(file);
  await addSeeds(client, ['https://example.com/about']);

  await setProperty(client, { name: 'vps.example.com' }, 'removedState', 'Dismissed');
  await setProperty(client, { name: 'sister.example' }, 'state', 'Approved Inventory');
  await setProperty(client, { name: 'shop.example.com' }, 'note', 'Run by marketing');
  await addSeeds(client, ['sites.example.com'], true);
  await client.upload(answers([['vps.example.com', 'A', '198.51.100.30']], '2024-04-01T00:00:00Z'));

  const listed = Object.keys(await reasons(client));
  expect(listed).toContain('HOST www.sister.example');
  expect(listed.filter((asset) => /vps|sites|198\.51\.100\.(8|30)/.test(asset))).toEqual([]);
  expect(await assetNames(client, leaf('state', 'EQ', 'Dismissed'))).toEqual(['vps.example.com']);

  const [{ id }] = (await client.call('GET /api/v1/inventory/seeds')).results;
  const loss = await client.call('GET /api/v1/inventory/seeds/:id/assets', { id });
  await client.call('DELETE /api/v1/inventory/seeds/:id', { id });
  const left = await reasons(client);
  expect(left).toMatchObject({ 'HOST shop.example.com': 'CANDIDATE: No longer linked to a seed' });
  expect(loss.kept).toBe(3);
  const announced = loss.removed.reduce((sum, { count }) => sum + count, 0);
  // The certificate stays, and leads back to the domain: it names the approved www.sister.example too.
  expect(Object.keys(left).sort()).toEqual([
    'DOMAIN example.com',
    'DOMAIN sister.example',
    'HOST shop.example.com',
    'HOST www.sister.example',
    `SSL_CERT ${SHA1}`,
  ]);
  expect(announced - 2).toBe(listed.length - Object.keys(left).length);
});

test('an unseen asset is archived, and returns when it is seen again', async () => {
  const client = await newTenant();
  await addSeeds(client, ['example.com']);
  const hosts = ['gone', 'back', 'kept'].map((label) => [`${label}.example.com`, 'A', '127.0.0.1']);
  await client.upload(answers(hosts));
  await setProperty(client, { name: 'kept.example.com' }, 'state', 'CONFIRMED');
  await client.call('PUT /api/v1/inventory/archiving', { afterDays: 90 });
  await instance.settled();
  const archived = () => assetNames(client, leaf('removedState', 'EQ', 'ARCHIVED'));
  expect(await archived()).toEqual(['back.example.com', 'gone.example.com']);

  await client.upload(answers([hosts[1]], new Date().toISOString()));
  expect(await archived()).toEqual(['gone.example.com']);
});

test.each([
  ['co.uk', 'co.uk is a public suffix'],
  ['com', 'com is a public suffix'],
  ['github.io', 'github.io is a public suffix'],
  ['8.0.0.0/8', '8.0.0.0/8 is too large to have one owner'],
  ['::/0', '::/0 is too large'],
  ['not a domain', '"not a domain" is not a valid domain'],
])('the seed %s is refused with the reason', async (seed, message) => {
  const { status, body } = await instance.analyst.request('POST /api/v1/inventory/seeds', {
    values: ['example.org', seed],
  });
  expect([status, body.error]).toEqual([400, expect.stringContaining(message)]);
  expect((await instance.analyst.call('GET /api/v1/inventory/seeds')).total).toBe(0);
});

test('an asset that a person decided on follows its reason when that weakens', async () => {
  const client = await newTenant();
  const hosts = ['a', 'b'].map((label) => [`${label}.example.com`, 'A', '192.0.2.1']);
  await client.upload(answers(hosts));
  await addSeeds(client, ['example.com']);
  await setProperty(client, { type: 'IP_ADDRESS', name: '192.0.2.1' }, 'state', 'CANDIDATE');
  const reason = async () => (await reasons(client))['IP_ADDRESS 192.0.2.1'];
  expect(await reason()).toContain('a.example.com');

  await client.upload(answers([['a.example.com', 'CNAME', 'cdn.other.example']]));
  expect(await reason()).toContain('b.example.com');
});

test.each([
  ['TXT', (data) => data],
  ['A', (_, index) => `10.9.0.${index}`],
  ['CNAME', (data) => `${data}0.t.example.com`],
])('a tunnel of %s records is one candidate, however it arrives', async (type, answerTo) => {
  const client = await newTenant();
  await addSeeds(client, ['example.com']);
  const records = Array.from({ length: 130 }, (_, index) => {
    const data = createHash('sha1').update(String(index)).digest('hex').slice(0, 20);
    return [`${data}.${index}.t.example.com`, type, answerTo(data, index)];
  });
  const hosts = [
    ['www.example.com', 'TXT', 'a'],
    ['ns.t.example.com', 'CNAME', 'www.example.com'],
  ];
  for (const part of [
    [...hosts, ...records.slice(0, 40)],
    records.slice(40, 120),
    records.slice(120),
  ]) {
    await client.upload(answers(part));
    await instance.settled();
  }
  expect(await assetNames(client, leaf('state', 'EQ', 'CONFIRMED'))).toEqual([
    'example.com',
    'ns.t.example.com',
    'www.example.com',
  ]);
  expect(await assetNames(client, leaf('state', 'EQ', 'CANDIDATE'))).toEqual(['*.t.example.com']);
});
