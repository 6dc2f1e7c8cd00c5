import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { toDay } from '#contract/time.ts';
import { cached, cachedFile, report, scratchFolder } from './harness.ts';
import { spoor } from './spoor.ts';
import { EVENTS_A_DAY, OFFICE_DAYS, officeDay, resolverLog } from './traffic-data.ts';

export const OFFICE_EVENTS = OFFICE_DAYS * EVENTS_A_DAY;
const DAYS_A_FILE = 10;

/** A data folder with six months of events. Its import is measured when it is first made. */
export function manyEvents(): Promise<string> {
  const today = toDay(Date.now());
  return cached(`events-until-${today}`, async (dataDir) => {
    const log = join(scratchFolder(), 'office.log');
    let [seconds, peakMb] = [0, 0];
    for (let day = 0; day < OFFICE_DAYS; day++) {
      appendFileSync(log, officeDay(day));
      if ((day + 1) % DAYS_A_FILE !== 0 && day + 1 < OFFICE_DAYS) continue;
      const imported = await spoor('import', log, '--data', dataDir);
      seconds += imported.seconds;
      peakMb = Math.max(peakMb, imported.peakMb);
      rmSync(log);
    }
    report(
      `Import of ${OFFICE_EVENTS.toLocaleString('en')} events`,
      OFFICE_EVENTS / seconds,
      'a second',
    );
    report('Import, peak memory', peakMb, 'MB', 512);
    const resolver = await cachedFile(`resolver-until-${today}.log`, resolverLog);
    await spoor('import', resolver, '--source', 'resolver', '--data', dataDir);
  });
}
