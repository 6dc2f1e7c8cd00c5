import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bodiesOf, factsOf } from '#testing/host-facts.ts';
import { readSample, samplePath } from '#testing/read-file.ts';

const FOLDERS = ['nmap', 'masscan', 'httpx', 'har'];
const SAMPLES = [
  ...FOLDERS.flatMap((format) =>
    readdirSync(samplePath(format)).map((name) => [`${format}/${name}`, format]),
  ),
  ['providers/shodan-search.json', 'shodan'],
  ['providers/internetdb-1.1.1.1.json', 'internetdb'],
  ['providers/internetdb-with-vulns.json', 'internetdb'],
  ['zeek/zat-http.log', 'zeek'],
].filter(([name]) => name !== 'nmap/host-down.xml');

test.each(SAMPLES)('%s yields data', async (name, format) => {
  const result = await readSample(name);
  expect(result).toMatchObject({ format, rejections: [] });
  expect(result.sightings.length).toBeGreaterThan(0);
});

test('a scan of a host that is down says why it yields nothing', async () => {
  const result = await readSample('nmap/host-down.xml');
  expect(result).toMatchObject({ sightings: [], skipped: ['the host was down'] });
});

test('scanme.nmap.org has five open ports, and Apache 2.4.7 on one', async () => {
  const result = await readSample('nmap/scanme-apache-2.4.7.xml');
  expect(factsOf(result, 'service')).toEqual(
    ['tcp 22', 'tcp 80', 'tcp 9929', 'tcp 31337', 'udp 123'].map((port) => `45.33.32.156 ${port}`),
  );
  expect(bodiesOf(result, 'service').find(({ port }) => port === 80)).toMatchObject({
    hostname: 'scanme.nmap.org',
    products: [{ cpe: 'cpe:/a:apache:http_server:2.4.7' }],
  });
  expect(result.sightings[0].time).toBe(Date.parse('2015-04-17T20:43:12Z'));
});

test.each(['json', 'list', 'ndjson', 'xml'])('masscan.%s has two open ports', async (form) => {
  const ports = factsOf(await readSample(`masscan/masscan.${form}`), 'service');
  expect(ports.sort()).toEqual(['93.184.216.34 tcp 443', '93.184.216.34 tcp 80']);
});
