import { expect, test } from 'vitest';
import { showsClosed } from '#server/records/scans.ts';
import { bodiesOf, factsOf } from '#testing/host-facts.ts';
import { nmapHost, nmapPort, nmapRun, SCAN_START } from '#testing/nmap-xml.ts';
import { readContent } from '#testing/read-file.ts';

const APACHE = `<service name="http" product="Apache httpd" version="2.4.7" extrainfo="(Ubuntu)" method="probed">
<cpe>cpe:/a:apache:http_server:2.4.7</cpe></service>`;
const web = nmapHost('192.0.2.10', [nmapPort(80, { inner: APACHE })], { name: 'WWW.example.com' });
const other = nmapHost('192.0.2.11', [nmapPort(22)], {
  extra: '<address addr="00:00:5E:00:53:01" addrtype="mac"/>',
});

test('a service is kept under its address and its name, with its product', async () => {
  const result = await readContent(nmapRun([web]));
  const services = result.documents.filter(({ kind }) => kind === 'service');
  expect(services.map(({ key }) => key)).toEqual(['192.0.2.10', 'www.example.com']);
  expect(services[0].time).toBe((SCAN_START + 60) * 1000);
  expect(services[0].body).toMatchObject({
    hostname: 'www.example.com',
    port: 80,
    details: '(Ubuntu)',
    guessed: false,
    products: [{ label: 'Apache', version: '2.4.7', cpe: 'cpe:/a:apache:http_server:2.4.7' }],
  });
  expect(factsOf(result, 'dns')).toEqual(['www.example.com A 192.0.2.10']);
});

test('open|filtered is not open, and a name from the port table is a guess', async () => {
  const inner = '<service name="snmp" method="table"/>';
  const port = nmapPort(161, { state: 'open|filtered', protocol: 'udp', inner });
  const result = await readContent(nmapRun([nmapHost('192.0.2.10', [port])]));
  expect(factsOf(result, 'service')).toEqual([]);
  expect(bodiesOf(result, 'service')).toMatchObject([{ state: 'filtered', guessed: true }]);
});

test('a whole scan shows closed only the ports that it probed and did not find', async () => {
  const result = await readContent(nmapRun([web]));
  const [scan] = bodiesOf(result, 'scan');
  const [host] = bodiesOf(result, 'scanned-host');
  expect(scan.targets).toEqual(['192.0.2.0/24']);
  expect([443, 80, 3306].filter((port) => showsClosed(scan, host, 'tcp', port))).toEqual([443]);
  expect(showsClosed(scan, host, 'udp', 53)).toBe(false);
});

test.each([
  ['is cut off', '', /ends early/],
  ['was closed by hand', '</nmaprun>', /damaged at line/],
])('a scan that %s gives its whole hosts and closes nothing', async (_, ending, warning) => {
  const hint = '<hosthint><address addr="192.0.2.99" addrtype="ipv4"/></hosthint>';
  const cutAfter = `<host><address addr="192.0.2.12" addrtype="ipv4"/><ports>${nmapPort(25)}${ending}`;
  const result = await readContent(nmapRun([hint, web, other], { cutAfter }));
  expect(factsOf(result, 'service')).toEqual(['192.0.2.10 tcp 80', '192.0.2.11 tcp 22']);
  expect(result.warnings).toEqual([expect.stringMatching(warning)]);
  const [host] = bodiesOf(result, 'scanned-host');
  expect(showsClosed(bodiesOf(result, 'scan')[0], host, 'tcp', 443)).toBe(false);
});

test('runs appended to one file are each a scan', async () => {
  const result = await readContent(nmapRun([web]) + nmapRun([other], { start: SCAN_START + 9 }));
  expect(bodiesOf(result, 'scan').map(({ complete }) => complete)).toEqual([true, true]);
  expect(factsOf(result, 'service')).toHaveLength(2);
  expect(result.warnings).toEqual([]);
});

test('a host that timed out is not covered', async () => {
  const result = await readContent(nmapRun([web.replace('<host ', '<host timedout="true" ')]));
  expect(bodiesOf(result, 'scanned-host')).toEqual([]);
});

test('a bad host is rejected by position and leaves nothing behind', async () => {
  const bad = nmapHost('192.0.2.13', [nmapPort(80), nmapPort(70_000)]);
  const result = await readContent(nmapRun([bad, other]));
  expect(result.rejections).toEqual([{ position: 'host 1', reason: '"70000" is not a port' }]);
  expect(factsOf(result, 'service')).toEqual(['192.0.2.11 tcp 22']);
});

test('a control character in a banner does not stop the file', async () => {
  const inner = '<script id="banner" output="SSH-2.0-OpenSSH_9.6p1\\x0d\\x0a\u0001&#x2;"/>';
  const result = await readContent(nmapRun([nmapHost('192.0.2.10', [nmapPort(22, { inner })])]));
  expect(factsOf(result, 'component')).toEqual(['192.0.2.10 22 OpenSSH 9.6p1']);
});

test('entity declarations and deep nesting are refused', async () => {
  const entities = nmapRun([web]).replace('nmaprun>', 'nmaprun [<!ENTITY a "b">]>');
  await expect(readContent(entities)).rejects.toThrow(/declares XML entities/);
  await expect(readContent(nmapRun(['<a>'.repeat(500)]))).rejects.toThrow(/nested more than/);
});
