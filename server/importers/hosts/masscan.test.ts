import { expect, test } from 'vitest';
import { bodiesOf, factsOf } from '#testing/host-facts.ts';
import { readContent } from '#testing/read-file.ts';

const json = (port) => `{"ip": "192.0.2.7", "timestamp": "1700000000", "ports": [${port}]}`;
const OPEN = '{"port": 22, "proto": "tcp", "status": "open"}';
const BANNER =
  '{"port": 22, "proto": "tcp", "service": {"name": "ssh", "banner": "SSH-2.0-OpenSSH_8.9"}}';

const FORMS = {
  json: `[\n${json(OPEN)}\n,\n${json(BANNER)}\n]\n`,
  'old json': `${json(OPEN)},\n${json(BANNER)},\n{finished: 1}\n`,
  ndjson: JSON.stringify({
    ip: '192.0.2.7',
    timestamp: '1700000000',
    port: 22,
    proto: 'tcp',
    rec_type: 'banner',
    data: { service_name: 'ssh', banner: 'SSH-2.0-OpenSSH_8.9' },
  }),
  list: `#masscan
open icmp 0 192.0.2.7 1700000000
banner tcp 22 192.0.2.7 1700000000 ssh SSH-2.0-OpenSSH_8.9\\x0d\\x0a
# end
`,
  grepable: `# Masscan 1.3.2 scan initiated
# Ports scanned: TCP(3;22-22,80-81) UDP(0;) SCTP(0;) PROTOCOLS(0;)
Timestamp: 1700000000\tHost: 192.0.2.7 ()\tPorts: 22/open/tcp//ssh//
Host: 192.0.2.7 ()\tPort: 22\tService: ssh\tBanner: SSH-2.0-OpenSSH_8.9
# Masscan done at Tue Nov 14 22:13:30 2023
`,
  xml: `<nmaprun scanner="masscan"><host endtime="1700000000"><address addr="192.0.2.7"/><ports>
<port protocol="tcp" portid="22"><state state="open"/><service name="ssh" banner="SSH-2.0-OpenSSH_8.9"/></port>
</ports></host></nmaprun>`,
};

test.each(Object.entries(FORMS))(
  'the %s form gives the port and its product',
  async (form, text) => {
    const result = await readContent(text);
    expect(result).toMatchObject({ format: 'masscan', rejections: [], warnings: [] });
    expect(factsOf(result, 'service')).toEqual(['192.0.2.7 tcp 22']);
    expect(factsOf(result, 'component')).toEqual(['192.0.2.7 22 OpenSSH 8.9']);
    expect(result.sightings[0].time).toBe(1_700_000_000_000);
    expect(bodiesOf(result, 'scanned-host')).toEqual([]);
    expect(bodiesOf(result, 'scan')).toMatchObject([
      { complete: form !== 'ndjson', hitsOnly: true },
    ]);
  },
);

test('a cut file is an incomplete scan, and its last line is not trusted', async () => {
  const result = await readContent(FORMS.grepable.replace(/\.9\n[^]*/, ''));
  expect(factsOf(result, 'service')).toEqual(['192.0.2.7 tcp 22']);
  expect(factsOf(result, 'component')).toEqual([]);
  expect(result.warnings).toEqual([expect.stringContaining('ends early')]);
  expect(bodiesOf(result, 'scan')).toMatchObject([
    { ports: { tcp: '22-22,80-81' }, complete: false },
  ]);
});

test('a closed port is no sighting, and a stray line is rejected', async () => {
  const result = await readContent(
    '#masscan\nclosed tcp 23 192.0.2.7 1700000000\nrate: 0.10\nopen tpc 1 192.0.2.7 1\n',
  );
  expect(result.sightings).toEqual([]);
  expect(result.rejections).toEqual([
    { position: 'line 3', reason: 'not a line that masscan writes' },
    { position: 'line 4', reason: 'the protocol is missing or unknown' },
  ]);
});

test('the binary form says how to convert it', async () => {
  await expect(readContent('masscan/1.1\ns:1700000000\n')).rejects.toThrow(/--readscan/);
});
