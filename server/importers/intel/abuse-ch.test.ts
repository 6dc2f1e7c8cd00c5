import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';
import { readIntel } from './intel.fixture.ts';

const SHA256 = 'ef'.repeat(32);
const FOX = {
  ioc_type: 'ip:port',
  malware_printable: 'Reedpipe',
  first_seen_utc: '2024-02-04 23:30:00',
};

test.each([
  ['a reply', JSON.stringify({ data: [{ ...FOX, ioc: '192.0.2.1:443' }] })],
  ['an export', JSON.stringify({ 17: [{ ...FOX, ioc_value: '192.0.2.1:443' }] })],
  [
    'CSV',
    '####\n# "first_seen_utc","ioc_value","ioc_type","malware_printable"\n' +
      '"2024-02-04 23:30:00", "192.0.2.1:443", "ip:port", "Reedpipe"\n# Number of entries: 1\n',
  ],
])('reads ThreatFox as %s', async (_, content) => {
  const { format, indicators, profiles } = await readIntel(content);
  expect(format).toBe('threatfox');
  expect(indicators).toMatchObject([
    {
      value: '192.0.2.1',
      note: 'Reedpipe, port 443',
      firstSeen: Date.UTC(2024, 1, 4, 23, 30),
      subjects: [profiles[0].ref],
    },
  ]);
});

test('a URLhaus reply gives the URL and what it served, but not its host', async () => {
  const reply = {
    url: 'http://files.example/a.exe',
    url_status: 'online',
    host: 'files.example',
    payloads: [{ response_sha256: SHA256 }],
  };
  const { values, indicators } = await readIntel(JSON.stringify(reply));
  expect(values).toEqual(['url http://files.example/a.exe', `hash_sha256 ${SHA256}`]);
  expect(indicators[0].samples).toEqual([SHA256]);
});

test('MalwareBazaar’s n/a is no family', async () => {
  const { values, profiles } = await readIntel(`# "sha256_hash","signature"\n"${SHA256}", "n/a"`);
  expect([values, profiles]).toEqual([[`hash_sha256 ${SHA256}`], []]);
});

test('a ThreatFox address of a million digits is rejected, and stalls nothing', async () => {
  const ioc = `${'1'.repeat(1_000_000)}.0.2.1:443`;
  const data = [{ ioc_type: 'ip:port', malware_printable: 'Reedpipe', ioc }];
  const read = await readContent(JSON.stringify({ data }), { format: 'threatfox' });
  expect(read.rejections).toHaveLength(1);
});
