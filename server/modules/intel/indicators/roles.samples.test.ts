import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { refang } from '#contract/values/defang.ts';
import { readIntel } from '#server/importers/intel/intel.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';

const CORPUS = samplePath('../corpora/reports');
const FILES = readdirSync(CORPUS, { recursive: true })
  .filter((file) => statSync(join(CORPUS, file)).isFile())
  // One publisher's own JSON, which is no known format.
  .filter((file) => !file.endsWith('_blocklist.json'));
const textOf = (file) => readFileSync(join(CORPUS, file), 'utf8');

let instance;
let stored;
beforeAll(async () => {
  instance = await startInstance();
  for (const file of FILES) await instance.analyst.upload(textOf(file), { file });
  await instance.settled();
  stored = await instance.services.reference.selectFrom('indicators').selectAll().execute();
}, 300_000);
afterAll(() => instance.stop());

const accused = () => new Set(stored.filter(({ context }) => !context).map(({ value }) => value));

async function scoringFifty(queries) {
  const found = [];
  for (const query of new Set(queries)) {
    const { score } = await instance.analyst.call('GET /pt/v2/reputation', { query });
    if (score >= 50) found.push(query);
  }
  return found;
}

test.each([
  ['victims.adoc', ['domain evil-c2.example']],
  ['misp-to-ids-false.json', ['domain c2.bad.example', 'ja3 0123456789abcdef0123456789abcdef']],
  ['misp-url-object.json', ['url https://files.share.example.com/s/abc/payload.exe']],
  ['short-path.txt', ['url http://192.0.2.197/85.exe', 'url http://192.0.2.203/1']],
  ['blocklist-range.txt', ['7', '8', '9', '64/26'].map((end) => `ip 203.0.113.${end}`)],
])('%s accuses only what it means to', async (name, expected) => {
  const content = readFileSync(samplePath(`../cases/reports/${name}`));
  expect((await readIntel(content, { name })).values).toEqual(expected);
});

// Age would hide most of these faults from a score, so the roles are checked too.
test('no victim, file name or publisher’s link is accused or scores 50', async () => {
  const networks = textOf('eset/evasive_panda/README.adoc').match(/[\d.]+\/24/g);
  const links = stored
    .map(({ value }) => value)
    .filter((value) =>
      /welivesecurity|virusradar|esetstatic|github\.com\/eset|@eset\./.test(value),
    );
  const names = stored
    .filter(({ type, value }) => type === 'domain' && /\.(?:zip|ico|cmd|sfx|ion|dlll)$/.test(value))
    .map(({ value }) => value);
  expect(Math.min(networks.length, links.length)).toBeGreaterThan(70);
  expect(names.length).toBeGreaterThan(5);

  const innocent = [...networks, ...links, ...names, 'mail.yahoo.com', 'www.baidu.com', '4.0.9.3'];
  const all = accused();
  expect(innocent.filter((value) => all.has(value))).toEqual([]);
  expect(await scoringFifty(innocent)).toEqual([]);
});

test('no popular site scores 50', async () => {
  const { list } = JSON.parse(
    readFileSync(samplePath('../corpora/warning-lists/majestic_million.json')),
  );
  const popular = new Set(list);
  const hosts = stored.flatMap(({ type, value }) => {
    if (type === 'url') return new URL(value).hostname;
    return type === 'domain' ? value : [];
  });
  const named = hosts.filter((host) => popular.has(host.replace(/^www\./, '')));
  expect(named.length).toBeGreaterThan(10);
  expect(await scoringFifty(named)).toEqual([]);
});

test('99.9% of defanged names and of hashes are found, and 99% are accused', () => {
  const written = FILES.filter((file) => !file.endsWith('.json')).flatMap((file) => {
    const text = textOf(file);
    const names = text.match(/(?:[\w-]+\.)*[\w-]+(?:\[\.\][\w-]+(?:\.[\w-]+)*)+/g) ?? [];
    const hashes =
      text.match(/(?<![\w/=\\-])(?:[\da-f]{64}|[\da-f]{40}|[\da-f]{32})(?![\w\\])/gi) ?? [];
    return [...names.map(refang), ...hashes].map((value) => value.toLowerCase());
  });
  const values = new Set(written);
  const shareIn = (rows) => {
    const held = new Set(
      rows.map(({ type, value }) =>
        type === 'url' ? new URL(value).hostname : value.replace(/.*@/, ''),
      ),
    );
    return [...values].filter((value) => held.has(value)).length / values.size;
  };
  const asIndicators = stored.filter(({ context }) => !context);

  expect(values.size).toBeGreaterThan(2500);
  expect(shareIn(stored)).toBeGreaterThanOrEqual(0.999);
  expect(shareIn(asIndicators)).toBeGreaterThanOrEqual(0.99);
});

test('the sample DNS and TLS logs raise no high match', async () => {
  const logs = ['zeek', 'suricata'].flatMap((folder) =>
    readdirSync(samplePath(folder))
      .filter((file) => /dns|ssl|tls/.test(file))
      .map((file) => `${folder}/${file}`),
  );
  for (const log of logs) await instance.analyst.uploadSample(log);
  await instance.settled();

  const { results, sensors } = await instance.analyst.call('GET /api/v1/matches', { size: 1000 });
  expect(sensors).toHaveLength(2);
  expect(results.filter(({ rank }) => rank === 'high')).toEqual([]);
});
