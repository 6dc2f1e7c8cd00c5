import { expect, test } from 'vitest';
import { pdf, workbook } from '#testing/office-files.ts';
import { readIntel } from './intel.fixture.ts';

const SHA256 = '0123456789abcdef'.repeat(4);
const EXPECTED = ['domain bad.example', 'ip 192.0.2.7', `hash_sha256 ${SHA256}`];

test.each([
  ['plain lines', `# see https://vendor.example/x\nBAD.example\n\n192.0.2.7 # relay\n${SHA256}`],
  ['one line', `bad[.]example, 192.0.2[.]7; ${SHA256.toUpperCase()}`],
  ['a cited source', `# Sources\n# https://vendor.example/x\nbad.example\n192.0.2.7\n${SHA256}`],
  ['sections', `Domains\nbad.example\n\nAddresses\n192.0.2.7:443\n\nHashes\n${SHA256}`],
  ['a hosts file', `0.0.0.0 bad.example\n127.0.0.1 localhost\n192.0.2.7\n${SHA256}`],
  ['rows without a header', `domain,bad.example,C2\nip,192.0.2.7,relay\nsha256,${SHA256},loader`],
  [
    'a titled table',
    `Heron IOCs;\n\nTYPE;Indicator\nDomain;bad(.)example\n;\nIP;192.0.2.7\nHash;${SHA256}`,
  ],
  ['a column for each type', `Domain\tIP address\tSHA-256\nbad.example\t192.0.2.7\t${SHA256}`],
  ['columns of its own', `value,entity_type,Owner\nbad.example,host\n192.0.2.7,ip\n${SHA256},hash`],
  ['a JSON array', JSON.stringify(['bad.example', '192.0.2[.]7', SHA256], null, 2)],
  [
    'dated rows that name a threat',
    ['bad.example', '192.0.2.7', SHA256].map((each) => `2024-02-04 23:30:00,${each},C2`).join('\n'),
  ],
  [
    'a workbook',
    workbook({
      Network: [['From vendor.example'], ['Indicator', 'Note'], ['bad[.]example'], ['192.0.2.7']],
      Files: [[SHA256, 'loader.exe']],
    }),
  ],
  [
    'prose',
    'Read more at https://vendor.example/heron or write to press@vendor.example today.\n' +
      `Version 1.2.3.4 of loader.exe calls bad[.]example (192.0.2.7), as seen on scan.example.\n${SHA256}`,
  ],
  [
    'a web page',
    '<html><script>go("cdn.example")</script><a href="https://vendor.example">vendor.example</a>' +
      `<table><tr><td>bad<b>[.]</b>example</td><td>192.0.2.7</td></tr></table><p>${SHA256}</p>`,
  ],
  [
    'a PDF',
    pdf(['www.vendor.example', 'bad[.]example 192.0.2[.]7', SHA256.slice(0, 44), SHA256.slice(44)]),
  ],
])('reads %s', async (_, content) => {
  const { format, values, rejections } = await readIntel(content);
  expect({ format, values, rejections }).toEqual({
    format: 'indicator-list',
    values: EXPECTED,
    rejections: [],
  });
});

test('an ad blocker’s list gives only what it blocks outright', async () => {
  const { values, skipped, rejections } = await readIntel(
    [
      '||bad.example^',
      '||worse.example^$all,important',
      '||files.example/a.exe^$all',
      '@@||good.example^',
      '||video.example^$domain=news.example',
      'news.example##.banner',
    ].join('\n'),
  );
  expect(values).toEqual([
    'domain bad.example',
    'domain worse.example',
    'url http://files.example/a.exe',
  ]);
  expect([skipped.length, rejections]).toEqual([3, []]);
});

test('a JSON array names its bad entries, and gives what is whole when cut off', async () => {
  const result = await readIntel('["a.example", null, "b.example", "c.example", "d.exam', {
    name: 'iocs.json',
  });
  expect(result.values).toEqual(['domain a.example', 'domain b.example', 'domain c.example']);
  expect(result.rejections).toMatchObject([{ position: 'entry 2' }]);
  expect(result.warnings).toEqual(['The array is cut off or damaged after entry 4.']);
});

test('a table of names and addresses is a list if its file name says so', async () => {
  const table = 'bad.example,192.0.2.7,Reedpipe\n';
  const { values } = await readIntel(table, { name: 'heron-iocs.csv' });
  expect(values).toEqual(['domain bad.example', 'ip 192.0.2.7']);
  await expect(readIntel(table)).rejects.toThrow('--format indicator-list');
});

test('a long list on one line loses nothing', async () => {
  const names = Array.from({ length: 5000 }, (_, index) => `host-${index}[.]example`);
  const { values } = await readIntel(names.join(','));
  expect(values).toEqual(names.map((name) => `domain ${name.replace('[.]', '.')}`));
});

test('a URL on a shared site does not make the site an indicator', async () => {
  const { values } = await readIntel('hxxps://pastes[.]example/raw/1\nhttp://photos.example/2');
  expect(values).toEqual(['url https://pastes.example/raw/1', 'url http://photos.example/2']);
});

test('a table gives notes, dates and markings, and names what it cannot use', async () => {
  const { articles, indicators, skipped, rejections } = await readIntel(
    [
      'TLP:GREEN',
      'value,type,notes,first seen,TLP',
      'a.example,hostname,C2,04.02.2024,red',
      'b.example,hostname,,01/02/2024,',
      'run.exe,filename,,,',
      'c..example,hostname,,,',
    ].join('\n'),
  );
  expect(articles[0].tlp).toBe('green');
  expect(indicators).toMatchObject([
    { value: 'a.example', note: 'C2', firstSeen: Date.UTC(2024, 1, 4), tlp: 'red' },
    { value: 'b.example', firstSeen: null, tlp: null },
  ]);
  expect(skipped).toEqual([
    'date left out: write it as YYYY-MM-DD',
    'unsupported indicator type: filename',
  ]);
  expect(rejections).toEqual([
    { position: 'row 6', reason: 'not a valid indicator: "c..example"' },
  ]);
});

test.each([
  ['an access log', '192.0.2.7 - - [04/Feb/2024:23:30:00 +0000] "GET / HTTP/1.1" 200 5\n'],
  [
    'a log without its header',
    '1707089400.1\tC1\t10.0.0.1\t5353\t10.0.0.53\t53\tudp\tgood.example\n',
  ],
  ['a filter’s log', '2024-02-04 23:30:00,10.0.0.1,bad.example,malware\n'],
  ['an array of words', '["red", "green", "see good.example"]'],
  ['a ranking', '1,good.example\n2,fine.example\n'],
  ['a letter', 'Dear all,\nthe new site is at www.good.example from Monday.\nRegards\n'],
  ['broken JSON', '{"query": "good.example"\n'],
])('does not take %s for a list', async (_, content) => {
  await expect(readIntel(content)).rejects.toThrow('not one that Spoor reads');
});

test('takes a table of queries for a log, not a list', async () => {
  const content = 'time,client,domain\n2024-02-04 23:30:00,10.0.0.1,good.example\n';
  await expect(readIntel(content)).rejects.toThrow('a log whose columns are not mapped');
});

test('a document with nothing in it, or a damaged one, says so', async () => {
  await expect(readIntel(pdf(['No IOCs to see']))).rejects.toThrow('No indicators were found');
  await expect(readIntel('%PDF-1.4\nbroken')).rejects.toThrow('The PDF cannot be read');
});
