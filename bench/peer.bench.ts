import { execFileSync } from 'node:child_process';
import { eveLog, zeekLog } from './dns-data.ts';
import { parseFloorSeconds } from './floor.ts';
import { percentile, scaled } from './harness.ts';
import { measureBalboa } from './peer/balboa.ts';
import { type Figures, IMPORT_RATE, lookupP99, lookupRate } from './peer/figures.ts';
import { measureSpoor } from './peer/spoor.ts';

const RUNS = 3;
const workload = { lines: scaled(2_000_000), records: scaled(500_000) };
const ISOLATED = 'SPOOR_BENCH_ISOLATED';

/** balboa listens on every interface with no login, so everything runs in a network of its own. */
function runIsolated(): void {
  const command = [process.execPath, ...process.execArgv, process.argv[1] ?? '', 'peer'];
  try {
    execFileSync('unshare', ['--net', '--map-root-user', ...command], {
      stdio: 'inherit',
      env: { ...process.env, [ISOLATED]: '1' },
    });
  } catch (cause) {
    throw new Error('It needs: apt-get install balboa balboa-backend-rocksdb wrk iproute2', {
      cause,
    });
  }
}

const valuesOf = (runs: Figures[], label: string): number[] =>
  runs.map((figures) => figures[label] ?? NaN);
const medianOf = (runs: Figures[], label: string): number => percentile(valuesOf(runs, label), 0.5);
const show = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });

export async function run(): Promise<void> {
  if (!process.env[ISOLATED]) return runIsolated();
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  const eve = await eveLog(workload.lines, workload.records);
  const zeek = await zeekLog(workload.lines, workload.records);
  const contenders: Record<string, () => Promise<Figures>> = {
    'Reading and JSON.parse alone': async () => ({
      'Lines/s': workload.lines / (await parseFloorSeconds(eve)),
    }),
    balboa: () => measureBalboa(eve, workload),
    Spoor: () => measureSpoor(eve, workload, { lookups: true }),
    'Spoor, contacts on': () => measureSpoor(eve, workload, { contacts: true }),
    'Spoor, Zeek TSV': () => measureSpoor(zeek, workload, {}),
  };

  // In turns, so that a slow minute of the machine falls on all alike.
  const results: Record<string, Figures[]> = {};
  for (let round = 0; round < RUNS; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      (results[name] ??= []).push(await measure());
    }
  }

  for (const [name, runs] of Object.entries(results)) {
    console.log(`  ${name}: median of ${RUNS} (range)`);
    for (const label of Object.keys(runs[0] ?? {})) {
      const values = valuesOf(runs, label);
      const range = `${show(Math.min(...values))} to ${show(Math.max(...values))}`;
      console.log(`    ${label.padEnd(34)} ${show(medianOf(runs, label)).padStart(9)}  (${range})`);
    }
  }
  console.log("  Spoor's medians over balboa's");
  for (const label of [
    IMPORT_RATE,
    ...['name', 'address'].flatMap((by) => [lookupRate(by), lookupP99(by)]),
  ]) {
    const ratio = medianOf(results.Spoor ?? [], label) / medianOf(results.balboa ?? [], label);
    console.log(`    ${label.padEnd(34)} ${ratio.toFixed(2).padStart(9)}`);
  }
}
