import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pdf, workbook } from '#testing/office-files.ts';
import { readIntel } from './intel.fixture.ts';

const NAMES = 'www.shop.example\nmail.shop.example\n';
const SHA1 = '0123456789'.repeat(4);
const PEM = readFileSync(new URL('../certificates/fixtures/chain.pem', import.meta.url), 'utf8');

test.each([
  ['names', 'hosts.txt', NAMES],
  ['names that hold our words', 'biocorp.txt', 'ioc.shop.example\nphishing.shop.example\n'],
  ['names under a neutral heading', 'list.txt', `# Exported on Monday\nDomains\n${NAMES}`],
  ['addresses', 'ranges.txt', '192.0.2.7\n198.51.100.0/24\n'],
  ['an array', 'hosts.json', '["www.shop.example", "mail.shop.example"]'],
  ['an inventory', 'assets.csv', 'hostname,ip,notes\nwww.shop.example,192.0.2.7,Shop front\n'],
  ['a DNS zone', 'zone.csv', 'host,type,value\nwww.shop.example,A,192.0.2.7\n'],
  ['a workbook', 'assets.xlsx', workbook({ Hosts: [['Hostname'], ['www.shop.example']] })],
  ['a PDF', 'network.pdf', pdf(['Our servers', 'www.shop.example 192.0.2.7'])],
  ['a wiki page', 'servers.md', '# Our servers\n\n- www.shop.example\n'],
])('asks whose they are, of %s', async (_, name, content) => {
  await expect(readIntel(content, { name })).rejects.toThrow(
    /threats, or your own hosts.*--format indicator-list.*--format subfinder/,
  );
  const { values } = await readIntel(content, { name, format: 'indicator-list' });
  expect(values.length).toBeGreaterThan(0);
});

test.each([
  ['defanging', 'list.txt', `bad[.]example\n${NAMES}`],
  ['a file hash', 'list.txt', `${NAMES}${SHA1}\n`],
  ['a heading', 'list.txt', `# Phishing domains\n${NAMES}`],
  ['a plain heading', 'list.txt', `Indicators\n${NAMES}`],
  ['its columns', 'list.csv', 'notes,type,value\nSeen in May,hostname,www.shop.example\n'],
  ['its name', 'HeronIOCs.txt', NAMES],
  ['its folder', 'blocklists/march.txt', NAMES],
  ['the form of a hosts file', 'hosts', '0.0.0.0 www.shop.example\n'],
])('takes a list for threats by %s', async (_, name, content) => {
  expect((await readIntel(content, { name })).values).toContain('domain www.shop.example');
});

test.each([
  ['a script', 'decode_iocs.py', `KEY = "${SHA1}"\nHOST = "bad[.]example"\n`],
  ['a script with no ending', 'check-iocs', '#!/bin/sh\ncurl https://tools.example/a\n'],
  ['YARA rules', 'iocs.txt', `/* IOCs */\nrule heron {\n  meta:\n    hash = "${SHA1}"\n}\n`],
])('%s is no list', async (_, name, content) => {
  await expect(readIntel(content, { name })).rejects.toThrow('not one that Spoor reads');
});

test.each([
  ['README.adoc', `= Heron\n\nLong prose.\n\n[options="header"]\n|===\n| SHA-1\n| ${SHA1}\n|===\n`],
  ['README.md', `[![badge](b.svg)](b)\n# Heron\n\nProse.\n\nMore.\n\nThe loader is ${SHA1}.\n`],
])('%s is read, though it has one indicator', async (name, content) => {
  expect((await readIntel(content, { name })).values).toEqual([`hash_sha1 ${SHA1}`]);
});

test('a report that quotes certificates gives them beside its other indicators', async () => {
  const { format, indicators } = await readIntel(`= Heron\n\nbad[.]example\n\n----\n${PEM}----\n`);
  expect(format).toBe('indicator-list');
  expect(indicators.map(({ type }) => type)).toEqual([
    'domain',
    ...PEM.match(/BEGIN CERTIFICATE/g).map(() => 'certificate_sha1'),
  ]);
});

test('a stray quote costs no row, and a cell may still hold a line break', async () => {
  const { indicators, warnings } = await readIntel(
    [
      'value,type,notes',
      'a.example,hostname,"Signed by "Heron", it seems"',
      'b.example,hostname,"Never closed',
      'c.example,hostname,"Two\nlines, ""quoted"""',
      '"d.example,hostname,5" disk',
      'e.example,hostname,"Last',
    ].join('\n'),
  );
  expect(indicators.map(({ value }) => value[0]).join('')).toBe('abcde');
  expect(indicators[2].note).toBe('Two\nlines, "quoted"');
  expect(indicators[0].note).toContain('Signed by "Heron');
  expect(warnings).toEqual([]);
});
