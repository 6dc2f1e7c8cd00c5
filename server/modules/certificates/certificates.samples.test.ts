import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { readSample, samplePath } from '#testing/read-file.ts';

const REFUSALS = /throttled/;
const ISE = '3d67c9cf8d28cbd798e05fc8baf2a4ea670acdc906b5f9072525baf8c6bf43c9';

let instance;
let analyst;
const recorded = (name) =>
  JSON.parse(readFileSync(samplePath(`../contract/recorded/${name}.json`), 'utf8'));
const samplesIn = (folder) =>
  readdirSync(samplePath(folder))
    .filter((name) => name.includes('.'))
    .map((name) => `${folder}/${name}`);

/** Every recorded key is there, with the recorded type unless either side is null. */
function expectShapeOf(example, reply) {
  for (const [key, value] of Object.entries(example)) {
    expect(reply).toHaveProperty(key);
    if (value === null || reply[key] === null) continue;
    expect([key, reply[key].constructor]).toEqual([key, value.constructor]);
  }
}

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
  for (const name of [
    'zeek/wrccdc-ssl.log.gz',
    'zeek/wrccdc-x509.log.gz',
    'zeek/zat-x509.json.log',
    'zeek/zat-ssl.json.log',
    'x509/www.example.org-2018.der',
    'ct/certspotter-example.com.json',
    'rdap/domain-google.com.json',
    'rdap/ip6-2001-4860-arin.json',
    'whois/google.com-registry.txt',
    'whois/google.com-registrar.txt',
    'whois/apache.org.txt',
  ]) {
    await analyst.uploadSample(name);
  }
}, 60_000);
afterAll(() => instance.stop());

test.each(['x509', 'ct', 'tlsx', 'rdap', 'whois'].flatMap(samplesIn))(
  '%s is read',
  async (name) => {
    const { documents, rejections } = await readSample(name);
    const isRefusal = REFUSALS.test(name);
    expect([documents.length > 0, rejections.length]).toEqual([!isRefusal, Number(isRefusal)]);
  },
);

test("Zeek's x509 log gives the same certificates as TSV and as JSON", async () => {
  const { documents } = await readSample('zeek/wrccdc-x509.log.gz');
  expect(documents).toHaveLength(348);
  expect((await readSample('zeek/wrccdc-x509.json.gz')).documents).toEqual(documents);
});

test('an address leads to its certificate, and that to another name', async () => {
  const { results } = await analyst.call('GET /api/v1/certificates', { query: '134.71.3.16' });
  expect(results.find(({ id }) => id === ISE)).toMatchObject({
    sha1: null,
    issuerCommonName: "Let's Encrypt Authority X3",
    subjectAlternativeNames: ['ise.wrccdc.cpp.edu', 'ise.wrccdc.org'],
    expirationDate: 'Jun 05 07:47:06 2018 GMT',
  });
  const servers = await analyst.call('GET /api/v1/certificates/:id/servers', { id: ISE });
  expect(servers.results.find(({ server }) => server === 'ise.wrccdc.org')).toMatchObject({
    port: 443,
    count: 214,
    firstSeen: '2018-03-24T17:15:23.959Z',
    lastSeen: '2018-03-24T17:35:48.687Z',
  });
});

test("an old Zeek's logs join by file id", async () => {
  const { results } = await analyst.call('GET /api/v1/certificates', { query: '69.147.64.34' });
  expect(
    results.filter(({ subjectCommonName }) => subjectCommonName === '*.ycpi.mail.aol.com'),
  ).toMatchObject([{ presented: true, sha256: null }]);
});

test('a DER file and a Cert Spotter issuance are one certificate', async () => {
  const input = { field: 'subjectCommonName', query: 'www.example.org' };
  const { results } = await analyst.call('GET /pt/v2/ssl-certificate/search', input);
  expect(results).toMatchObject([
    {
      sha1: '7bb698386970363d2919cc5772846984ffd4a889',
      sha256: '9250711c54de546f4370e0c3d3a3ec45bc96092a25a4a71a1afa396af7047eb8',
      source: ['certificates', 'certspotter'],
    },
  ]);
  expectShapeOf(recorded('ssl-certificate-search').results[0], results[0]);
});

test('sources that disagree on a date are each kept', async () => {
  const { results } = await analyst.call('GET /pt/v2/whois', {
    query: 'google.com',
    history: true,
  });
  expect(results.map(({ registered }) => registered)).toEqual([
    '1997-09-15T04:00:00.000+0000',
    '1997-09-15T07:00:00.000+0000',
    '1997-09-15T04:00:00.000+0000',
  ]);
});

test('replies have the recorded keys and types', async () => {
  const history = await analyst.call('GET /pt/v2/ssl-certificate/history', { query: ISE });
  expectShapeOf(recorded('ssl-certificate-history').results[0], history.results[0]);

  const domain = await analyst.call('GET /v2/whois', { query: 'apache.org' });
  expectShapeOf(recorded('whois.domain'), domain);

  const input = { field: 'email', query: 'dns@apache.org' };
  const found = await analyst.call('GET /v2/whois/search', input);
  expectShapeOf(recorded('whois-search').results[0], found.results[0]);

  const network = await analyst.call('GET /v2/whois', { query: '2001:4860:4860::8888' });
  expectShapeOf(recorded('whois.ip'), network);
  expect(network.domain).toBe('2001:4860::');
});
