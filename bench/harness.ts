import { once } from 'node:events';
import {
  cpSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { packageRoot } from '#server/platform/paths.ts';

export const SCALE = Number(process.env.SPOOR_BENCH_SCALE ?? 1);
const CACHE = process.env.SPOOR_BENCH_CACHE ?? join(packageRoot, 'bench', '.cache');

export const scaled = (count: number): number => Math.max(1, Math.round(count * SCALE));

/** The path of a generated file or folder, which `make` writes the first time. */
export async function cached(name: string, make: (path: string) => Promise<void>): Promise<string> {
  const path = join(CACHE, `${SCALE}-${name}`);
  if (existsSync(path)) return path;
  console.log(`  generating ${name}…`);
  mkdirSync(CACHE, { recursive: true });
  const unfinished = `${path}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  await make(unfinished);
  renameSync(unfinished, path);
  return path;
}

/** A generated text file, cached. */
export function cachedFile(name: string, pieces: () => Iterable<string>): Promise<string> {
  return cached(name, async (path) => {
    const file = createWriteStream(path, { highWaterMark: 1 << 20 });
    for (const piece of pieces()) if (!file.write(piece)) await once(file, 'drain');
    await finished(file.end());
  });
}

/** A folder that is deleted when the benchmarks end: empty, or a copy of another. */
export function scratchFolder(copyOf?: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-bench-'));
  process.setMaxListeners(0).on('exit', () => rmSync(folder, { recursive: true, force: true }));
  if (copyOf) cpSync(copyOf, folder, { recursive: true });
  return folder;
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** Prints a figure, and whether it is within its target. */
export function report(label: string, value: number, unit: string, atMost?: number): void {
  const figure = value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
  const outcome = value <= (atMost ?? 0) ? 'met' : 'MISSED';
  const target = atMost === undefined ? '' : `  (at most ${atMost}: ${outcome})`;
  console.log(`  ${label.padEnd(62)} ${figure.padStart(9)} ${unit}${target}`);
}

/** Times calls made one after another, and reports their p99. */
export async function reportLatency(
  label: string,
  { calls, atMostMs }: { calls: number; atMostMs: number },
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  const times: number[] = [];
  for (let index = 0; index < calls; index++) times.push(await timeMs(() => call(index)));
  const median = percentile(times, 0.5).toFixed(1);
  report(`${label}, p99 of ${calls} (p50 ${median})`, percentile(times, 0.99), 'ms', atMostMs);
}
