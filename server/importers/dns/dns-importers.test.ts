import { describe, expect, test } from 'vitest';
import { jsonLines, statements } from '#testing/facts.ts';
import { readContent } from '#testing/read-file.ts';

test.each(['cof', 'passivedns', 'dnsx', 'subfinder'])(
  'an empty %s file says so',
  async (format) => {
    await expect(readContent('\n', { format })).rejects.toThrow('The file is empty.');
  },
);

describe('Common Output Format', () => {
  const period = { time_first: 1_700_000_000, time_last: 1_700_086_400 };
  const record = { ...period, count: 12, rrname: 'a.example.', rrtype: 'A', rdata: '192.0.2.1' };
  const { time_first, time_last, ...timeless } = record;

  test.each([
    ['a plain record', record],
    ['rdata as a list', { ...record, rdata: ['192.0.2.1'] }],
    [
      'a numeric type and numbers as text',
      { ...record, rrtype: 1, count: '12', time_first: '1700000000' },
    ],
    ['zone times', { ...timeless, zone_time_first: time_first, zone_time_last: time_last }],
    ['padded values', { ...record, rrtype: ' a ', rdata: '192.0.2.1 ' }],
    ['a DNSDB frame', { obj: record }],
    ['swapped fields', { ...record, rrname: '192.0.2.1', rdata: 'a.example' }],
  ])('reads %s as a span', async (_, line) => {
    expect(await readContent(jsonLines(line))).toMatchObject({
      format: 'cof',
      sightings: [],
      spans: [
        {
          subject: 'a.example',
          attribute: 'A',
          value: '192.0.2.1',
          firstSeen: 1.7e12,
          lastSeen: 1_700_086_400_000,
          count: 12,
        },
      ],
    });
  });

  test.each([
    ['MX', '10 Mail.example.', 'mail.example'],
    ['SRV', '0 5 443 sip.example.', 'sip.example'],
    ['SOA', 'ns.example. admin.example. 1 2 3 4 5', 'ns.example'],
    ['TXT', '"v=spf1 \\"a\\"," " b"', 'v=spf1 "a", b'],
    ['CAA', '0 issue "ca.example"', '0 issue "ca.example"'],
  ])('reads the data of %s', async (rrtype, rdata, value) => {
    const { spans } = await readContent(jsonLines({ ...record, rrtype, rdata }));
    expect(statements(spans)).toEqual([`a.example ${rrtype} ${value}`]);
  });

  test('where addresses are swapped, so are names', async () => {
    const { spans } = await readContent(
      jsonLines(
        { ...period, rrtype: 'NS', rrname: 'ns.example', rdata: 'a.example' },
        { ...period, rrtype: 'A', rrname: '192.0.2.1', rdata: 'a.example' },
      ),
    );
    expect(statements(spans)).toEqual(['a.example NS ns.example', 'a.example A 192.0.2.1']);
  });

  test('warns of a cut-off reply and rejects a record with no time', async () => {
    const result = await readContent(
      jsonLines({ cond: 'begin' }, { obj: record }, timeless, { cond: 'limited' }),
    );
    expect(result.spans).toHaveLength(1);
    expect(result.rejections).toEqual([{ position: 'line 3', reason: 'time_first is missing' }]);
    expect(result.warnings).toEqual([expect.stringContaining('incomplete')]);
  });
});

describe('passivedns', () => {
  const start = '1700000000.500000||10.0.0.5||10.0.0.53||IN||a.example.';

  test.each([
    [`${start}||A||192.0.2.1||60||5`, '192.0.2.1', 5],
    [`${start}||A||192.0.2.1||60`, '192.0.2.1', 1],
    [`Nov 14 22:13:20 ids passivedns: ${start}||CNAME||b.example.||60||2`, 'b.example', 2],
    [`${start}||TXT||"a||{b}"||60||1`, 'a||{b}', 1],
    [
      '{"timestamp_s":1700000000.5,"client":"10.0.0.5","query":"a.example.","type":"A","answer":"192.0.2.1","count":3}',
      '192.0.2.1',
      3,
    ],
  ])('reads %s', async (line, value, count) => {
    expect(await readContent(line)).toMatchObject({
      format: 'passivedns',
      sightings: [
        { kind: 'contact', subject: '10.0.0.5', value: 'a.example', count: 1 },
        { kind: 'dns', subject: 'a.example', value, count, time: 1_700_000_000_500 },
      ],
    });
  });

  test('an error is a contact and no answer; a short line is rejected', async () => {
    const { sightings, rejections } = await readContent(
      `${start}||CNAME||NXDOMAIN||0||1\n${start}`,
    );
    expect(sightings.map(({ kind }) => kind)).toEqual(['contact']);
    expect(rejections).toEqual([{ position: 'line 2', reason: '5 fields, where 9 are expected' }]);
  });
});

describe('dnsx', () => {
  const result = {
    host: 'a.example',
    status_code: 'NOERROR',
    timestamp: '2024-02-04T13:00:00+01:00',
  };
  const lists = { a: ['192.0.2.1'], cname: ['cdn.example', 'cdn.example'] };

  test.each([
    [
      'lists',
      { ...lists, soa: ['ns.example', 'admin.example'] },
      ['a.example A 192.0.2.1', 'a.example CNAME cdn.example'],
    ],
    [
      'an SOA under its zone',
      { soa: [{ name: 'example', ns: 'ns.example' }] },
      ['example SOA ns.example'],
    ],
    [
      'a reverse lookup',
      { host: '192.0.2.1', ptr: ['a.example'] },
      ['1.2.0.192.in-addr.arpa PTR a.example'],
    ],
    [
      'whole records in preference to lists',
      {
        ...lists,
        all: [
          'a.example.\t60\tIN\tCNAME\tcdn.example.',
          'cdn.example.\t9\tIN\tA\t192.0.2.1',
          'a.example.\t59\tIN\tCNAME\tcdn.example.',
          '\n;; OPT PSEUDOSECTION:',
        ],
      },
      ['a.example CNAME cdn.example', 'cdn.example A 192.0.2.1'],
    ],
  ])('reads %s', async (_, fields, expected) => {
    const { format, sightings } = await readContent(jsonLines({ ...result, ...fields }));
    expect([format, statements(sightings)]).toEqual(['dnsx', expected]);
    expect(sightings[0].time).toBe(Date.UTC(2024, 1, 4, 12));
  });

  test('skips a name with no answer and rejects a result with no name', async () => {
    expect(
      await readContent(jsonLines({ ...result, status_code: 'NXDOMAIN' }, lists)),
    ).toMatchObject({
      skipped: ['name with no answer'],
      rejections: [{ position: 'line 2', reason: 'host is missing' }],
    });
  });
});

describe('subfinder', () => {
  const found = { input: 'example.com', source: 'crtsh' };

  test.each([
    [
      undefined,
      jsonLines(
        { ...found, host: 'A.example.com' },
        { ...found, host: 'b.example.com', ip: '192.0.2.1' },
        { ...found, host: 'no name' },
      ),
    ],
    ['subfinder', 'A.example.com\nb.example.com,192.0.2.1,crtsh\nno name\n'],
  ])('reads names and addresses, with no time (format %s)', async (format, content) => {
    expect(await readContent(content, { format })).toMatchObject({
      format: 'subfinder',
      sightings: [
        { kind: 'name', subject: 'a.example.com', value: 'a.example.com', time: null },
        { kind: 'name', subject: 'b.example.com' },
        { kind: 'dns', subject: 'b.example.com', attribute: 'A', value: '192.0.2.1', time: null },
      ],
      rejections: [{ position: 'line 3', reason: '"no name" is not a DNS name' }],
    });
  });
});

test('a bare address among our own hosts is no fault, and is passed over with advice', async () => {
  const read = await readContent('a.example.com\n192.0.2.1\n', { format: 'subfinder' });
  expect(read.rejections).toEqual([]);
  expect(JSON.stringify(read)).toContain('add under Inventory');
});
