import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { eveLog, MANY_RECORDS, manySightings, nameOf } from './dns-data.ts';
import {
  cachedFile,
  percentile,
  report,
  reportLatency,
  scaled,
  scratchFolder,
  timeMs,
} from './harness.ts';
import { editTimesDuring, serve, spoor } from './spoor.ts';

const INDICATORS = scaled(1_000_000);
const REPORT_SIZE = 1000;
const SEEN_EVERY = 10;
const LOG_LINES = scaled(400_000);
const LOG_RECORDS = scaled(100_000);
const LISTED_AND_LOGGED = 50;

/** Domains, addresses, URLs and hashes in equal parts, in no order. None is in any log. */
function unseenIndicator(index: number): [type: string, value: string] {
  const hex = createHash('sha256').update(String(index)).digest('hex');
  const name = `${hex.slice(0, 12)}.test`;
  if (index % 4 === 0) return ['domain', name];
  if (index % 4 === 1) return ['ip', `2001:db8:${hex.slice(0, 16).replace(/(.{4})/g, '$1:')}:1`];
  return index % 4 === 2 ? ['url', `https://${name}/${hex.slice(12, 24)}`] : ['sha256', hex];
}

function bigList(): Promise<string> {
  return cachedFile('indicators.csv', function* () {
    yield 'type,indicator,description,first seen\n';
    for (let index = 0; index < INDICATORS; index++) {
      const isLogged = index < LISTED_AND_LOGGED;
      const row = isLogged ? ['domain', nameOf(index * 10)] : unseenIndicator(index);
      yield `${row.join()},Command server,2024-03-01\n`;
    }
  });
}

/** Returns the data folder. */
async function importMany(): Promise<string> {
  const [list, dataDir] = [await bigList(), scratchFolder()];
  const server = await serve(dataDir);
  const imported = spoor('import', list, '--json', '--data', dataDir);
  const edits = await editTimesDuring(server, imported);
  const { output, seconds, peakMb } = await imported;
  assert.equal((JSON.parse(output) as ImportRecord).added, INDICATORS + 1);
  report(`Import of ${INDICATORS.toLocaleString('en')} indicators`, seconds, 's', 60);
  report('Import of indicators, peak memory', peakMb, 'MB', 512);
  report(`Edits meanwhile, p99 of ${edits.length}`, percentile(edits, 0.99), 'ms', 100);

  await server.call('PUT /api/v1/intel/ageing', { periods: { address: 0, domain: 0, url: 0 } });
  await reportLatency(
    'Reputation of a listed value',
    { calls: 200, atMostMs: 100 },
    async (call) => {
      const [, query] = unseenIndicator(LISTED_AND_LOGGED + call);
      assert.equal((await server.call('GET /pt/v2/reputation', { query })).score, 75);
    },
  );
  const { articles } = await server.call('GET /pt/v2/articles', { values: false });
  const guid = articles[0]?.guid ?? '';
  const firstPage = async (): Promise<void> =>
    assert.equal(
      (await server.call('GET /api/v1/articles/:guid/indicators', { guid })).total,
      INDICATORS,
    );
  report('First page of that article’s indicators', await timeMs(firstPage), 'ms');
  await server.stop();
  return dataDir;
}

async function matchReport(): Promise<void> {
  const server = await serve(scratchFolder(await manySightings()));
  const step = Math.floor(MANY_RECORDS / REPORT_SIZE);
  // A registered domain, so that each hit has to be found among its subdomains.
  const names = Array.from({ length: REPORT_SIZE }, (_, index) =>
    index % SEEN_EVERY === 0
      ? nameOf(index * step).replace(/^\w+\./, '')
      : `unseen-${index}.example`,
  );
  const indicators = names.map((value) => ({ type: 'domain' as const, value }));

  const elapsed = await timeMs(async () => {
    const { guid } = await server.call('POST /api/v1/articles', { title: 'Report', indicators });
    const coverage = () => server.call('GET /api/v1/articles/:guid/coverage', { guid });
    while ((await coverage()).pending) await sleep(20);
    assert.equal((await coverage()).seen, REPORT_SIZE / SEEN_EVERY);
  });
  const sightings = MANY_RECORDS.toLocaleString('en');
  report(`A 1,000-indicator report saved and matched, ${sightings} sightings`, elapsed, 'ms', 1000);
  await server.stop();
}

async function importLog(withIndicators: string): Promise<void> {
  const log = await eveLog(LOG_LINES, LOG_RECORDS);
  const secondsInto = async (dataDir: string, ...flags: string[]): Promise<number> =>
    (await spoor('import', log, ...flags, '--data', dataDir)).seconds;
  const bare = await secondsInto(scratchFolder(), '--no-contacts');
  const plain = await secondsInto(scratchFolder());
  const matched = await secondsInto(withIndicators);

  const server = await serve(withIndicators);
  assert.equal((await server.call('GET /api/v1/matches', {})).total, LISTED_AND_LOGGED);
  await server.stop();
  report(`Import of ${LOG_LINES.toLocaleString('en')} log lines`, plain, 's');
  report('Slowed by matching against those indicators', (matched / plain - 1) * 100, '%', 20);
  report('Slowed by keeping contacts', (plain / bare - 1) * 100, '%');
}

export async function run(): Promise<void> {
  await importLog(await importMany());
  await matchReport();
}
