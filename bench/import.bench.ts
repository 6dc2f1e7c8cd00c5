import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { eveLog } from './dns-data.ts';
import { parseFloorSeconds } from './floor.ts';
import { percentile, report, scaled, scratchFolder } from './harness.ts';
import { editTimesDuring, memoryMb, serve, spoor, upload } from './spoor.ts';

const LINES = scaled(2_000_000);
const RECORDS = scaled(500_000);
/** Long enough for the import's threads to end. */
const SETTLE_MS = 15_000;

export async function run(): Promise<void> {
  const log = await eveLog(LINES, RECORDS);
  const floor = await parseFloorSeconds(log);
  report('Reading and JSON.parse alone', floor, 's');

  for (const flags of [['--no-contacts'], []]) {
    const label = `spoor import ${flags.join(' ')}`.trim();
    const { output, seconds, peakMb } = await spoor(
      'import',
      log,
      ...flags,
      '--json',
      '--data',
      scratchFolder(),
    );
    const { read, added } = JSON.parse(output) as ImportRecord;
    assert.deepEqual([read, added], [LINES, flags.length > 0 ? RECORDS : RECORDS * 2]);
    report(label, seconds, 's');
    report(`${label}, against parsing alone`, seconds / floor, 'times', 4);
    report(`${label}, peak memory`, peakMb, 'MB', 512);
  }

  const server = await serve(scratchFolder());
  report('Idle server, fresh', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  const imported = upload(server, log);
  const edits = await editTimesDuring(server, imported);
  assert.equal((await imported).read, LINES);
  report(`Edits during an upload, p99 of ${edits.length}`, percentile(edits, 0.99), 'ms', 100);
  report('Edits during an upload, slowest', Math.max(...edits), 'ms');
  report('Server during an upload, peak memory', memoryMb(server.pid, 'VmHWM'), 'MB', 512);
  await sleep(SETTLE_MS);
  report('Idle server, after the upload', memoryMb(server.pid, 'VmRSS'), 'MB', 150);
  await server.stop();
}
