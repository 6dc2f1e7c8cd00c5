import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { eveLog } from './dns-data.ts';
import { report, scaled, scratchFolder } from './harness.ts';
import { spoor } from './spoor.ts';

const LINES = scaled(2_000_000);
const RECORDS = scaled(500_000);

function ask(path: string, query: string): number {
  const db = new Sqlite(path, { readonly: true });
  const answer = db.prepare(query).pluck().get() as number;
  db.close();
  return answer;
}

export async function run(): Promise<void> {
  const log = await eveLog(LINES, RECORDS);

  for (const flags of [['--no-contacts'], []]) {
    const label = flags.length > 0 ? 'Without contacts' : 'With contacts';
    const data = scratchFolder();
    const store = join(data, 'sightings.db');
    const imported = await spoor('import', log, ...flags, '--json', '--data', data);
    const bytes = ask(store, "select sum(pgsize) from dbstat where name like 'journal%'");
    report(`${label}, import`, imported.seconds, 's');
    report(`${label}, journal for each line`, bytes / LINES, 'bytes');
    report(`${label}, journal's share of the store`, (100 * bytes) / statSync(store).size, '%');

    const { id } = JSON.parse(imported.output) as ImportRecord;
    const undone = await spoor('undo', String(id), '--data', data);
    assert.equal(ask(store, 'select count(*) from sightings'), 0);
    report(`${label}, undo`, undone.seconds, 's');
    report(`${label}, undo, peak memory`, undone.peakMb, 'MB', 512);
  }
}
