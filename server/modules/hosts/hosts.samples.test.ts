import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';
import { shapeOf } from '#testing/shape.ts';

let instance;
beforeAll(async () => {
  instance = await startInstance();
  for (const name of [
    'nmap/scanme-apache-2.4.7.xml',
    'har/lalibre-splash.har',
    'providers/shodan-search.json',
  ]) {
    await instance.analyst.uploadSample(name);
  }
  const reply = { url: 'http://www.example.com', input: '', failed: false, host: '192.0.2.1' };
  await instance.analyst.upload(
    JSON.stringify({ ...reply, timestamp: '2024-03-01', header: { set_cookie: 'sid=1' } }),
  );
});
afterAll(() => instance.stop());

const PAGE = 'actualite-sportive.lalibre.be';

test.each([
  ['host-attributes-components.domain', 'host-attributes/components', { query: 'scanme.nmap.org' }],
  ['host-attributes-components.ip', 'host-attributes/components', { query: '45.33.32.156' }],
  ['host-attributes-trackers.domain', 'host-attributes/trackers', { query: PAGE }],
  ['host-attributes-trackers.ip', 'host-attributes/trackers', { query: '1.1.1.1' }],
  ['host-attributes-pairs', 'host-attributes/pairs', { query: PAGE, direction: 'children' }],
  ['host-attributes.empty', 'host-attributes/trackers', { query: 'unseen.example' }],
  ['cookies-search', 'cookies/name/:value/addresses', { value: 'sid' }],
  ['cards-summary.ip', 'cards/summary', { query: '1.1.1.1' }],
  ['services', 'services', { query: '45.33.32.156' }],
])('the reply has the keys and types of %s', async (name, path, input) => {
  const recorded = JSON.parse(
    readFileSync(samplePath(`../contract/recorded/${name}.json`), 'utf8'),
  );
  const filter = path.endsWith('components') ? 'apache' : undefined;
  const reply = await instance.viewer.call(`GET /pt/v2/${path}`, { ...input, filter });
  expect(shapeOf(reply)).toEqual(expect.arrayContaining(shapeOf(recorded)));
  expect(Object.keys(reply)).toEqual(expect.arrayContaining(Object.keys(recorded)));
});

test('scanme.nmap.org has five open ports, by address and by name', async () => {
  for (const query of ['45.33.32.156', 'scanme.nmap.org']) {
    const { results } = await instance.viewer.call('GET /pt/v2/services', { query });
    expect(results.map((row) => `${row.protocol} ${row.portNumber} ${row.status}`)).toEqual(
      ['TCP 22', 'TCP 80', 'UDP 123', 'TCP 9929', 'TCP 31337'].map((port) => `${port} open`),
    );
  }
});

test('a service carries the certificate that Shodan saw on it', async () => {
  const { results } = await instance.viewer.call('GET /pt/v2/services', { query: '1.1.1.1' });
  const certificateOn = (port) => results.find((row) => row.portNumber === port).mostRecentSslCert;
  expect(certificateOn(443).sha256).toMatch(/^98ce6111/);
  expect(certificateOn(80)).toBeNull();
});
