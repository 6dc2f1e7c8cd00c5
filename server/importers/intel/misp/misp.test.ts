import { expect, test } from 'vitest';
import {
  galaxy,
  mispEvent,
  readIntel,
  uuid,
  warningList,
} from '#server/importers/intel/intel.fixture.ts';

const SHA1 = 'cd'.repeat(20);

const EVENT = mispEvent(
  1,
  [
    ['domain|ip', 'a.example|192.0.2.1'],
    ['ip-dst|port', '192.0.2.2|8443', { comment: 'relay' }],
    ['filename|sha1', `a|b.exe|${SHA1}`],
    ['x509-fingerprint-sha1', SHA1],
    ['whois-registrant-email', 'a@b.example'],
    ['link', 'https://vendor.example/report'],
    ['url', 'https://vendor.example/more', { category: 'External analysis' }],
    ['mutex', 'Global\\x'],
    ['domain', 'not a name'],
  ],
  {
    Tag: [{ name: 'tlp:amber+strict' }, { name: 'misp-galaxy:threat-actor="Grey Heron"' }],
    Object: [{ Attribute: [{ type: 'pdb', value: 'C:\\src\\reed.pdb' }] }],
  },
);

test.each([
  ['an event', EVENT],
  ['a search', `{"response": [${EVENT}]}`],
  ['an array', `[${EVENT}]`],
  ['an event without its wrapper', JSON.stringify(JSON.parse(EVENT).Event, null, 2)],
])('reads composites, objects and references from %s', async (_, content) => {
  const result = await readIntel(content);
  expect(result.values).toEqual([
    'domain a.example',
    'ip 192.0.2.1',
    'ip 192.0.2.2',
    `hash_sha1 ${SHA1}`,
    `certificate_sha1 ${SHA1}`,
    'whois_email a@b.example',
    'pdb_path C:\\src\\reed.pdb',
  ]);
  expect(result.indicators[2].note).toBe('relay; port 8443');
  expect(result.articles).toMatchObject([
    {
      tlp: 'amber+strict',
      subjects: [result.profiles[0].ref],
      references: ['https://vendor.example/report', 'https://vendor.example/more'],
    },
  ]);
  expect(result.skipped).toEqual(['unsupported attribute type: mutex']);
  expect(result.rejections).toMatchObject([{ position: 'event 1, attribute 9' }]);
});

test('a galaxy gives profiles, and one of something else is refused by name', async () => {
  const cluster = { uuid: uuid(1), value: 'Grey Heron - G9001', meta: { country: 'AQ' } };
  const { profiles } = await readIntel(galaxy('mitre-intrusion-set', [cluster]));
  expect(profiles).toMatchObject([
    { ref: uuid(1), name: 'Grey Heron', aliases: ['G9001'], countries: ['aq'] },
  ]);
  await expect(readIntel(galaxy('sector', [cluster]))).rejects.toThrow('"sector"');
});

test.each([
  ['Known dynamic DNS domains', 'hostname', '.dyn.example', 'dynamic-dns', 'beneath'],
  ['Top 1000 sites', 'hostname', 'popular.example', 'popular', 'exact'],
  ['Known sinkholes', 'cidr', '192.0.2.0/24', 'sinkhole', 'exact'],
])('reads the warning list "%s"', async (name, type, entry, role, match) => {
  const result = await readIntel(warningList(name, type, [entry]));
  expect(result.of('warningList')).toMatchObject([{ role }]);
  expect(result.of('warningEntry')).toMatchObject([{ value: entry.replace(/^\./, ''), match }]);
});
