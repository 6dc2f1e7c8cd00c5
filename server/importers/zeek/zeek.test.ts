import { describe, expect, test } from 'vitest';
import { zeekLog } from '#server/demo/zeek-log.ts';
import { jsonLines, statements } from '#testing/facts.ts';
import { readContent } from '#testing/read-file.ts';

const NOON = Date.UTC(2024, 1, 4, 12, 0, 0, 250);
const FIELDS = ['ts', 'id.orig_h', 'id.resp_h', 'id.resp_p', 'query', 'qtype_name', 'answers'];
const ROW = ['1707048000.250000', '10.0.0.5', '10.0.0.53', '53', 'a.example', 'A', '192.0.2.1'];
const OBJECT = { ts: 1707048000.25, trans_id: 1, query: 'a.example', answers: ['192.0.2.1'] };

const tsv = (path, fields, ...rows) => zeekLog(path, fields, rows);
const readReply = (type, answers, query = 'a.example', port = '53') =>
  readContent(tsv('dns', FIELDS, [...ROW.slice(0, 3), port, query, type, answers]));

describe('layouts', () => {
  const peers = { 'id.orig_h': '10.0.0.5', 'id.resp_h': '10.0.0.53' };

  test.each([
    ['TSV', tsv('dns', FIELDS, ROW)],
    [
      'reordered and extra columns',
      tsv('dns', ['vlan', ...FIELDS.toReversed()], ['7', ...ROW.toReversed()]),
    ],
    ['lines padded with spaces', tsv('dns', FIELDS, ROW).replaceAll('\n', '  \n')],
    ['a renamed path', tsv('dns-office', FIELDS, ROW)],
    [
      'underscores for dots',
      tsv(
        'dns',
        FIELDS.map((field) => field.replace('.', '_')),
        ROW,
      ),
    ],
    ['bars for tabs', tsv('dns', FIELDS, ROW).replaceAll('\t', '|').replace('\\x09', '|')],
    [
      'zeek-cut -m -d',
      `${FIELDS.join('\t')}\n2024-02-04T13:00:00.250+0100\t${ROW.slice(1).join('\t')}\n`,
    ],
    ['JSON', jsonLines({ ...OBJECT, ...peers })],
    ['JSON in milliseconds', jsonLines({ ...OBJECT, ...peers, ts: NOON })],
    [
      'JSON with _path and ISO times',
      jsonLines({ ...OBJECT, ...peers, _path: 'dns', ts: '2024-02-04T12:00:00.250999Z' }),
    ],
    ['JSON with underscores', jsonLines({ ...OBJECT, id_orig_h: '10.0.0.5' })],
    ['JSON with a nested id', jsonLines({ ...OBJECT, id: { orig_h: '10.0.0.5' } })],
    [
      'JSON through syslog',
      `Feb  4 12:00:00 sensor zeek[7]: ${jsonLines({ ...OBJECT, ...peers })}`,
    ],
    ['an indented array', JSON.stringify([{ ...OBJECT, ...peers }], null, 2)],
  ])('reads %s', async (_, content) => {
    expect(await readContent(content)).toMatchObject({
      format: 'zeek',
      rejections: [],
      sightings: [
        {
          kind: 'contact',
          subject: '10.0.0.5',
          attribute: 'query',
          value: 'a.example',
          time: NOON,
        },
        { kind: 'dns', subject: 'a.example', attribute: 'A', value: '192.0.2.1', time: NOON },
      ],
    });
  });

  test('honours the markers that the header declares', async () => {
    const markers = '#set_separator\t;\n#unset_field\tNULL\n#empty_field\tNONE';
    const rows = ['192.0.2.1;192.0.2.2', 'NULL', 'NONE'].map((answers) => [
      ...ROW.slice(0, 6),
      answers,
    ]);
    const { sightings } = await readContent(
      tsv('dns', FIELDS, ...rows).replace('#set_separator\t,', markers),
    );
    expect(statements(sightings)).toEqual(['a.example A 192.0.2.1', 'a.example A 192.0.2.2']);
  });

  test('follows each header of joined logs, and names the logs that it does not read', async () => {
    const { sightings, skipped } = await readContent(
      tsv('weird', ['ts', 'name'], [ROW[0], 'bad_checksum']) +
        tsv('dns', FIELDS, ROW, ['#close', '2024-02-04-13-00-00']) +
        tsv('conn', ['ts', 'id.resp_h', 'id.orig_h'], [ROW[0], '192.0.2.1', '10.0.0.5']) +
        jsonLines({ ...OBJECT, query: 'b.example' }),
    );
    expect(statements(sightings)).toEqual(['a.example A 192.0.2.1', 'b.example A 192.0.2.1']);
    expect(statements(sightings, 'contact')).toContain('10.0.0.5 out 192.0.2.1');
    expect(skipped).toEqual(['Zeek weird logs are not read']);
  });

  test('yields nothing from a header alone', async () => {
    expect(await readContent(tsv('dns', FIELDS))).toMatchObject({ sightings: [], rejections: [] });
  });

  test('rejects broken rows by number and reads the rest', async () => {
    const log = tsv('dns', FIELDS, ROW.slice(0, 4), ['soon', ...ROW.slice(1)], ROW);
    const { sightings, rejections } = await readContent(log);
    expect(rejections).toEqual([
      { position: 'line 5', reason: '4 fields, where the header has 7' },
      { position: 'line 6', reason: 'ts is not a time: "soon"' },
    ]);
    expect(statements(sightings)).toHaveLength(1);
  });

  test('says so when the header has been cut off', async () => {
    const { rejections } = await readContent(ROW.join('\t'), { format: 'zeek' });
    expect(rejections[0].reason).toBe('no #fields header comes before this row');
  });
});

describe('the type of an answer', () => {
  test.each([
    ['A', 'cdn.example,192.0.2.1', ['CNAME cdn.example', 'A 192.0.2.1']],
    ['AAAA', '2001:0db8::0001', ['AAAA 2001:db8::1']],
    ['HTTPS', 'cdn.example', ['CNAME cdn.example']],
    ['-', 'cdn.example,192.0.2.1', ['CNAME cdn.example', 'A 192.0.2.1']],
    ['*', '2001:db8::1,192.0.2.1', ['AAAA 2001:db8::1', 'A 192.0.2.1']],
    ['MX', 'Mail.Example', ['MX mail.example']],
    [
      'PTR',
      '1.0-25.2.0.192.in-addr.arpa,host.example',
      ['CNAME 1.0-25.2.0.192.in-addr.arpa', 'PTR host.example'],
    ],
    ['TXT', 'spf.example,TXT 4 a\\x2c b', ['CNAME spf.example', 'TXT a, b']],
    ['TXT', 'TXT 3 abc TXT 2 de', ['TXT abcde']],
    ['TXT', 'TXT 9 a TXT 1 b', ['TXT a TXT 1 b']],
    ['TXT', 'TXT 9 b\\xc3\\xbccher\\\\x', ['TXT bücher\\x']],
  ])('%s %s', async (type, answers, expected) => {
    const { sightings, skipped } = await readReply(type, answers);
    expect(statements(sightings)).toEqual(expected.map((answer) => `a.example ${answer}`));
    expect(skipped).toEqual([]);
  });

  test.each([
    ['MX', 'b.example,c.example', '60,60', ['MX b.example', 'MX c.example']],
    [
      'MX',
      'b.example,c.example,d.example',
      '60,300,300',
      ['CNAME b.example', 'MX c.example', 'MX d.example'],
    ],
    [
      'NS',
      'b.example,c.example,d.example',
      '300,60,300',
      ['CNAME b.example', 'CNAME c.example', 'NS d.example'],
    ],
  ])('%s %s with the TTLs %s', async (type, answers, ttls, expected) => {
    const row = [...ROW.slice(0, 5), type, answers, ttls];
    const asJson = { answers: answers.split(','), TTLs: ttls.split(',').map(Number) };
    for (const log of [
      tsv('dns', [...FIELDS, 'TTLs'], row),
      jsonLines({ ...OBJECT, qtype_name: type, ...asJson }),
    ]) {
      const { sightings } = await readContent(log);
      expect(statements(sightings)).toEqual(expected.map((answer) => `a.example ${answer}`));
    }
  });

  test.each([
    [['A', 'RRSIG 1 example'], 'RRSIG records are not kept'],
    [['A', 'NSEC3'], 'NSEC3 records are not kept'],
    [['HTTPS', '<unknown type=65>'], 'HTTPS records are not kept'],
    [['*', 'mail.example'], 'DNS answer of no known type'],
    [['NB', '10.0.0.9', 'WORKGROUP', '137'], 'NetBIOS lookup'],
    [['PTR', 'printer.local', '_ipp._tcp.local', '5353'], 'multicast DNS lookup'],
    [['NS', 'ns.example', '(empty)'], 'DNS query for no valid name'],
  ])('skips %j', async (reply, reason) => {
    const { sightings, skipped, rejections } = await readReply(...reply);
    expect([statements(sightings), skipped, rejections]).toEqual([[], [reason], []]);
  });
});

test('an unanswered query is a contact', async () => {
  const { sightings } = await readReply('A', '-');
  expect(sightings).toMatchObject([{ kind: 'contact', subject: '10.0.0.5', value: 'a.example' }]);
});

test.each([
  ['10.0.0.5', '192.0.2.1', '-', '-', ['10.0.0.5 out 192.0.2.1']],
  ['192.0.2.1', '10.0.0.5', '-', '-', ['10.0.0.5 in 192.0.2.1']],
  ['10.0.0.5', '10.0.0.6', 'T', 'T', ['10.0.0.5 out 10.0.0.6']],
  ['203.0.113.9', '192.0.2.1', 'F', 'T', ['192.0.2.1 in 203.0.113.9']],
  ['10.9.0.1', '10.0.0.5', 'F', 'T', ['10.0.0.5 in 10.9.0.1']],
  ['203.0.113.9', '192.0.2.1', '-', '-', ['203.0.113.9 out 192.0.2.1', '192.0.2.1 in 203.0.113.9']],
  ['10.0.0.5', '224.0.0.251', 'T', 'F', []],
])('a connection from %s to %s, local %s and %s', async (...row) => {
  const fields = ['ts', 'id.orig_h', 'id.resp_h', 'local_orig', 'local_resp'];
  const { sightings, warnings } = await readContent(
    tsv('conn', fields, [ROW[0], ...row.slice(0, 4)]),
  );
  expect(statements(sightings, 'contact')).toEqual(row[4]);
  expect(warnings).toHaveLength(row[4].length === 2 ? 1 : 0);
});
