import assert from 'node:assert/strict';
import pg from 'pg';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { addressOf, eveLog, nameOf } from './dns-data.ts';
import { report, reportLatency, scaled, scratchFolder } from './harness.ts';
import { serve, spoor } from './spoor.ts';

const RECORDS = scaled(500_000);

async function storedBytes(url: string): Promise<number> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query<{ bytes: string }>(`
    select sum(pg_total_relation_size(name)) as bytes
    from unnest(array['sightings', 'terms', 'segments']) as name`);
  await client.end();
  return Number(rows[0]?.bytes);
}

/** What sizing a PostgreSQL store needs. Each line of the log is a new record. */
export async function run(): Promise<void> {
  const url = process.env.SPOOR_TEST_SIGHTINGS_URL;
  assert.ok(url, 'Run it as `npm run bench -- postgres`, which starts the server.');
  const dataDir = scratchFolder();
  const log = await eveLog(RECORDS, RECORDS);
  const flags = ['--no-contacts', '--json', '--sightings-url', url, '--data', dataDir];
  const { output, seconds } = await spoor('import', log, ...flags);
  assert.equal((JSON.parse(output) as ImportRecord).added, RECORDS);
  report('Import', RECORDS / seconds, 'records/s');
  report('Tables and indexes', (await storedBytes(url)) / RECORDS, 'bytes a record');

  const server = await serve(dataDir);
  for (const [label, valueOf] of Object.entries({ 'A name': nameOf, 'An address': addressOf })) {
    await reportLatency(label, { calls: 500, atMostMs: 50 }, async (index) => {
      const query = valueOf((index * 104_729) % RECORDS);
      assert.ok((await server.call('GET /pt/v2/dns/passive', { query })).totalRecords > 0);
    });
  }
  await server.stop();
}
