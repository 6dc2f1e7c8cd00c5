import { afterAll, beforeAll, expect, test } from 'vitest';
import { mispEvent, uuid, warningList } from '#server/importers/intel/intel.fixture.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
let tenants = 0;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

/** Imports a file into a tenant of its own. */
async function receive(file) {
  const user = await instance.addUser(`a@${++tenants}.example`, 'analyst', `Receiver ${tenants}`);
  const { article: guid, rejected, warnings } = await user.upload(file);
  expect({ rejected, warnings }).toEqual({ rejected: 0, warnings: [] });
  const article = await user.call('GET /pt/v2/articles/:guid', { guid });
  const { results } = await user.call('GET /api/v1/articles/:guid/indicators', { guid });
  return { user, article, rows: results, values: results.map(({ value }) => value).sort() };
}

const ARTIFACTS = [
  ['lure.example'],
  ['ours.example'],
  ['*.lure.example'],
  ['192.0.2.1'],
  ['2001:db8::1'],
  ['198.51.100.0/24'],
  ["https://lure.example/it's?a=1"],
  ['owner@lure.example'],
  ['ab'.repeat(16)],
  ['cd'.repeat(32)],
  ['ef'.repeat(20), 'certificate_sha1'],
  ["session\\'id", 'cookies_name'],
];

test.each(['stix', 'misp'])('a project exported as %s imports again whole', async (format) => {
  const { analyst } = instance;
  const details = { name: `Heron ${format}`, description: 'Our notes', tags: ['phishing'] };
  const { guid: project } = await analyst.call('PUT /pt/v2/project', {
    ...details,
    visibility: 'private',
  });
  for (const [query, type] of ARTIFACTS) {
    await analyst.call('PUT /pt/v2/artifact', { project, query, type, tags: ['kit'] });
  }
  await analyst.call('POST /pt/v2/actions/classification', {
    query: 'ours.example',
    classification: 'non_malicious',
  });

  const { text } = await analyst.request('GET /api/v1/projects/:project/export', {
    project,
    format,
  });
  const { user, article, rows, values } = await receive(text);
  expect(values).toEqual(ARTIFACTS.map(([query]) => query).sort());
  expect(rows.every(({ tags }) => tags.includes('kit'))).toBe(true);
  expect(article).toMatchObject({
    title: details.name,
    summary: 'Our notes',
    tags: expect.arrayContaining(['phishing']),
  });
  const scoreOf = async (query) => (await user.call('GET /pt/v2/reputation', { query })).score;
  expect([await scoreOf('192.0.2.1'), await scoreOf('ours.example')]).toEqual([75, 0]);
});

const EVENT = mispEvent(
  1,
  [
    ['domain', 'open.example'],
    ['domain', 'secret.example', { Tag: [{ name: 'tlp:red' }] }],
    ['domain', 'withdrawn.example', { deleted: true }],
    ['ip-dst', '192.0.2.80'],
    ['whois-registrant-email', 'owner@open.example'],
    ['vulnerability', 'CVE-2024-99999'],
  ],
  { Tag: [{ name: 'tlp:green' }] },
);

test.each(['stix', 'misp', 'csv'])(
  'an article exported as %s keeps each marking',
  async (format) => {
    await instance.analyst.upload(EVENT);
    const { text } = await instance.viewer.request('GET /api/v1/articles/:guid/export', {
      guid: uuid(1),
      format,
    });
    const { rows, article } = await receive(text);
    expect(rows.map(({ value, type, tlp }) => [value, type, tlp])).toEqual([
      ['open.example', 'domain', 'green'],
      ['secret.example', 'domain', 'red'],
      ['192.0.2.80', 'ip', 'green'],
      ['owner@open.example', 'whois_email', 'green'],
    ]);
    expect(article.cves).toEqual(['CVE-2024-99999']);
  },
);

test('a blocklist has the strictest marking, and leaves out known infrastructure', async () => {
  await instance.analyst.upload(EVENT);
  await instance.analyst.upload(warningList('CDN ranges', 'cidr', ['192.0.2.64/26']));
  const input = { guid: uuid(1), format: 'blocklist' };
  expect(await instance.viewer.call('GET /api/v1/articles/:guid/export', input)).toBe(
    '# TLP:RED\nopen.example\nsecret.example\n',
  );
});
