import { expect, test } from 'vitest';
import {
  bundle,
  readIntel,
  relationship,
  stixObject,
  uuid,
} from '#server/importers/intel/intel.fixture.ts';

const MD5 = 'ab'.repeat(16);
const indicator = (number, pattern, fields = {}) =>
  stixObject('indicator', number, { pattern, ...fields });

test.each([
  ["[domain-name:value='Bad.example']", ['domain bad.example'], []],
  [
    "[domain-name:value = 'a.example' OR ipv4-addr:value ISSUBSET '192.0.2.0/24']",
    ['domain a.example', 'ip 192.0.2.0/24'],
    [],
  ],
  [
    "[ipv6-addr:value IN ('2001:DB8::1', '2001:db8::2/128')] FOLLOWEDBY [url:value = 'http://a.example/it\\'s'] WITHIN 5 SECONDS",
    ['ip 2001:db8::1', 'ip 2001:db8::2', "url http://a.example/it's"],
    [],
  ],
  [`[file:hashes.'MD5' = '${MD5}' AND file:name = 'a.exe']`, [`hash_md5 ${MD5}`], ['file:name']],
  [
    "[network-traffic:dst_ref.type = 'ipv4-addr' AND network-traffic:dst_ref.value = '192.0.2.1']",
    ['ip 192.0.2.1'],
    [],
  ],
  ["[domain-name:value != 'good.example']", [], ['domain-name:value !=']],
  ["[domain-name:value NOT IN ('good.example')]", [], ['domain-name:value NOT IN']],
  ["[url:value MATCHES 'domain-name:value = \\'a.example\\'']", [], ['url:value MATCHES']],
  ["[domain-name:value LIKE '%.a.example']", ['domain *.a.example'], []],
])('reads the pattern %s', async (pattern, values, unsupported) => {
  const result = await readIntel(bundle(indicator(1, pattern)));
  expect(result.values).toEqual(values);
  expect(result.skipped).toEqual(unsupported.map((what) => `unsupported pattern: ${what}`));
});

test.each([
  ['dst_port = 8443', {}, 'port 8443'],
  ['dst_port IN (80, 443)', { description: 'Beacon' }, 'Beacon; port 80 or 443'],
  ['dst_port != 443', { description: 'Beacon' }, 'Beacon'],
])('an address with %s has the right note', async (port, fields, note) => {
  const pattern = `[network-traffic:dst_ref.value = '192.0.2.1' AND network-traffic:${port}]`;
  const { indicators } = await readIntel(bundle(indicator(1, pattern, fields)));
  expect(indicators).toMatchObject([{ value: '192.0.2.1', note }]);
});

test('a report at the end of a bundle gets its indicators, actor and marking', async () => {
  const actor = stixObject('intrusion-set', 1, { name: 'Grey Heron', aliases: ['Egret'] });
  const malware = stixObject('malware', 2, { name: 'Reedpipe', malware_types: ['backdoor'] });
  const held = indicator(3, "[domain-name:value = 'a.example']", { valid_until: '2024-03-01' });
  const report = stixObject('report', 4, {
    name: 'Heron again',
    published: '2024-02-04T23:30:00Z',
    object_refs: [actor.id, malware.id, held.id],
    object_marking_refs: ['marking-definition--f88d31f6-486f-44da-b317-01333bde0b82'],
    external_references: [{ url: 'https://vendor.example/heron' }, { url: 'javascript:alert(1)' }],
  });
  const loose = indicator(5, "[domain-name:value = 'b.example']", { revoked: true });
  const links = [
    relationship(6, held, 'indicates', malware),
    relationship(7, actor, 'uses', malware),
  ];
  const result = await readIntel(bundle(held, loose, actor, malware, ...links, report));

  expect(result.articles).toMatchObject([
    {
      guid: uuid(4),
      tlp: 'amber',
      subjects: [uuid(1)],
      references: ['https://vendor.example/heron'],
    },
    { kind: 'list' },
  ]);
  expect(result.indicators).toMatchObject([
    { article: { guid: uuid(4) }, subjects: [uuid(2)], validUntil: Date.UTC(2024, 2, 1) },
    { article: { guid: result.articles[1].guid }, revoked: true },
  ]);
  expect(result.profiles.map(({ type }) => type)).toEqual(['actor', 'backdoor']);
  expect(result.of('relation')).toMatchObject([{ from: uuid(1), to: uuid(2), kind: 'uses' }]);
});

test('other pattern languages are named, and a bad value rejects only its object', async () => {
  const result = await readIntel(
    bundle(
      indicator(1, 'rule x { condition: true }', { pattern_type: 'yara' }),
      indicator(2, "[ipv4-addr:value = '999.0.2.1']"),
      indicator(3, "[ipv4-addr:value = '192.0.2.1']"),
    ),
  );
  expect(result.skipped).toEqual(['unsupported pattern language: yara']);
  expect(result.rejections).toEqual([
    { position: 'entry 2', reason: 'not a valid IP address: "999.0.2.1"' },
  ]);
  expect(result.values).toEqual(['ip 192.0.2.1']);
});
