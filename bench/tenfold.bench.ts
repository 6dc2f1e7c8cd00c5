import { eveLog } from './dns-data.ts';
import { report, scaled } from './harness.ts';
import { type Figures, IMPORT_RATE, lookupP99 } from './peer/figures.ts';
import { measureSpoor } from './peer/spoor.ts';

async function measure(times: number): Promise<Figures> {
  const workload = { lines: scaled(2_000_000) * times, records: scaled(500_000) * times };
  const figures = await measureSpoor(await eveLog(workload.lines, workload.records), workload, {
    lookups: true,
  });
  console.log(`  ${workload.lines.toLocaleString('en')} lines`);
  for (const [label, value] of Object.entries(figures)) report(label, value, '');
  return figures;
}

/** The peer benchmark's import and lookups at its size and at ten times that. It needs `wrk`. */
export async function run(): Promise<void> {
  const [small, large] = [await measure(1), await measure(10)];
  const ratio = (label: string): number => (large[label] ?? NaN) / (small[label] ?? NaN);
  report('Time for a line, against the smaller import', 1 / ratio(IMPORT_RATE), 'times', 2.5);
  for (const by of ['name', 'address']) {
    report(`p99 by ${by}, against the smaller`, ratio(lookupP99(by)), 'times', 2);
  }
}
