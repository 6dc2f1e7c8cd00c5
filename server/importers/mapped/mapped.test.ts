import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';

const json = JSON.stringify;
const TIME = '2024-03-01T10:00:00Z';
const FLOW = { way: 'out', addresses: ['203.0.113.9'], port: 443 };
const elastic = {
  '@timestamp': TIME,
  host: { hostname: 'collector.example' },
  source: { ip: '10.0.0.5', port: 50_000 },
  destination: { ip: '203.0.113.9', port: 443 },
};

test.each([
  [
    'a firewall’s CSV, under a title',
    'Traffic report\n\nDate;Time;Source address;Destination address;Destination Port;Action\n01.03.2024;10:00:00;10.0.0.5;203.0.113.9;443;deny\n',
    { ...FLOW, blocked: true },
  ],
  [
    'Splunk’s CSV, with a raw event of two lines',
    `_raw,_time,host,src,dest,dest_port\n"said ""hi"",\nand left",${TIME},fw.example,10.0.0.5,203.0.113.9,443\n`,
    { ...FLOW, name: null },
  ],
  ['headings that say nothing', `a,b,c\n${TIME},203.0.113.9:443,10.0.0.5\n`, FLOW],
  ['nested JSON lines', json(elastic), { ...FLOW, name: null }],
  ['an indented array', json([elastic], null, 2), FLOW],
  ['a search reply', json({ hits: { hits: [{ _source: elastic }] } }), FLOW],
  [
    'DNS queries',
    `TimeGenerated,ClientIP,QueryName,IPAddresses\n${TIME},10.0.0.5,a.example,"192.0.2.1, 192.0.2.2"\n`,
    { way: 'query', name: 'a.example', addresses: ['192.0.2.1', '192.0.2.2'] },
  ],
  [
    'a resolver’s, with a bare “Name”',
    `TimeGenerated,Computer,ClientIP,Name,IPAddresses\n${TIME},dc.example,10.0.0.5,a.example,192.0.2.1\n`,
    { way: 'query', name: 'a.example', addresses: ['192.0.2.1'] },
  ],
  ['grouped thousands', `time,src,dst,dport\n${TIME},10.0.0.5,192.0.2.1,"8,443"\n`, { port: 8443 }],
  ['rows with no header', `${TIME},10.0.0.5,203.0.113.9:443\n`, FLOW],
  [
    'a web filter',
    `time,client,url\n${TIME},10.0.0.5,a.example/get?token=secret\n`,
    { way: 'http', name: 'a.example', url: 'http://a.example/get' },
  ],
])('the guess reads %s, and is not used unasked', async (_, content, event) => {
  const { events, rejections } = await readContent(content, { format: 'mapped' });
  expect(rejections).toEqual([]);
  expect(events).toMatchObject([{ time: Date.parse(TIME), machine: '10.0.0.5', ...event }]);
  await expect(readContent(content)).rejects.toThrow('not mapped yet');
});

test('a bad row is named, and the rest is read', async () => {
  const rows = ['t,m,a', 'soon,10.0.0.5,192.0.2.1', `${TIME},desk,192.0.2.1`, `${TIME},10.0.0.5`];
  const content = [...rows, `${TIME},10.0.0.5,192.0.2.1`].join('\n');
  const columns = 'time=t,machine=m,address=a';
  const { events, rejections } = await readContent(content, { format: 'mapped', columns });
  expect(events).toHaveLength(1);
  expect(rejections.map(({ reason }) => reason)).toEqual([
    'the time cannot be read: "soon"',
    'm is not an IP address: "desk"',
    'the row has 2 cells, and the header has 3',
  ]);
});

test('a column that could hold indicators is not left out in silence', async () => {
  const content = json({ ...elastic, dns: { question: { name: 'a.example' } } });
  const columns = 'time=@timestamp,machine=source.ip,address=destination.ip';
  const { warnings } = await readContent(content, { format: 'mapped', columns });
  expect(warnings).toEqual([expect.stringContaining('"dns.question.name" is not mapped')]);
});
