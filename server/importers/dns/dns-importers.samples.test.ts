import { expect, test } from 'vitest';
import { statements, tally } from '#testing/facts.ts';
import { readSample } from '#testing/read-file.ts';

function addressPairs(sightings) {
  return new Set(statements(sightings).filter((statement) => / (?:A|AAAA) /.test(statement))).size;
}

function seen(count, first, last) {
  return { count, first: `2018-03-24T${first}Z`, last: `2018-03-24T${last}Z` };
}

test.each(['zeek/wrccdc-dns.log.gz', 'zeek/wrccdc-dns.json.gz'])('%s', async (name) => {
  const { sightings, rejections } = await readSample(name);
  const ise = (value) => tally(sightings, 'ise.wrccdc.org', value);
  expect(rejections).toEqual([]);
  expect(addressPairs(sightings)).toBe(2710);
  expect(ise('134.71.3.16')).toEqual(seen(14_316, '17:15:20.865', '17:36:19.264'));
  expect(ise('2620:df:8000:1601:0:1:3:16')).toEqual(seen(7830, '17:15:20.865', '17:36:16.264'));
  expect(ise('ise.wrccdc.cpp.edu')).toEqual(seen(22_146, '17:15:20.865', '17:36:19.264'));
  expect(tally(sightings, 'github.com', '192.30.253.112')).toEqual(
    seen(74, '17:15:46.089', '17:36:22.088'),
  );
});

test('a live Zeek log with no closing line', async () => {
  const { sightings } = await readSample('zeek/wrccdc-dns-head.log');
  expect(addressPairs(sightings)).toBe(379);
  expect(tally(sightings, 'ise.wrccdc.org', '134.71.3.16')).toEqual(
    seen(645, '17:15:20.865', '17:16:21.919'),
  );
});

test('Suricata’s versions 2 and 3 say the same of one capture', async () => {
  const two = await readSample('suricata/wikipedia-dns-v2.eve.json');
  const three = await readSample('suricata/wikipedia-dns-v3.eve.json');
  const ofDns = ({ sightings }) =>
    sightings.filter((sighting) => sighting.kind === 'dns' || sighting.attribute === 'query');
  expect(ofDns(two)).toEqual(ofDns(three));
  expect(new Set(statements(two.sightings)).size).toBe(5);
  expect(tally(two.sightings, 'upload.pmtpa.wikimedia.org', '208.80.152.3')).toEqual({
    count: 4,
    first: '2011-03-18T19:06:08.855Z',
    last: '2011-03-18T19:06:08.895Z',
  });
});

test.each([
  ['zeek/zat-dns.json.log', 'zeek', '10.18.20.97 query _ldap._tcp.icemaiden-dc.icemaiden.com'],
  ['suricata/legacy-dns-v1.eve.json', 'suricata', 'test.test.local A 10.0.0.12'],
  ['suricata/browsing-tls-http-dns-v3.eve.json', 'suricata', '192.168.100.206 out 138.201.208.22'],
  [
    'suricata/dnssec-ipv6-dns-v3.eve.json',
    'suricata',
    'fg2-mgmt.weberlab.de AAAA 2001:470:1f0b:16b0::1',
  ],
  ['suricata/alerts-array.json', 'suricata', '138.68.3.71 in 8.42.77.171'],
  ['passive-dns/circl-149.13.33.14.cof.ndjson', 'cof', 'circle.lu NS ns3.eurodns.com'],
  ['passive-dns/dnsdb-rdata-149.13.33.14.cof.ndjson', 'cof', 'attack-community.eu A 149.13.33.14'],
  ['passive-dns/gamelinux-passivedns.log', 'passivedns', 'www.adobe.com CNAME www.wip4.adobe.com'],
  ['dnsx/cname-a-aaaa.jsonl', 'dnsx', 'www.ostorlab.co A 3.67.255.218'],
  ['subfinder/active.jsonl', 'subfinder', 'sky.securecodebox.io A 88.99.30.123'],
  ['subfinder/passive.jsonl', 'subfinder', 'docs.securecodebox.io  docs.securecodebox.io'],
])('%s is read whole', async (name, expectedFormat, statement) => {
  const { format, sightings, spans, rejections } = await readSample(name);
  const facts = [...sightings, ...spans];
  expect([format, rejections]).toEqual([expectedFormat, []]);
  expect(['dns', 'name', 'contact'].flatMap((kind) => statements(facts, kind))).toContain(
    statement,
  );
});
