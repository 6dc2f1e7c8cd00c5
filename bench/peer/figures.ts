import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkedLatencyMs, lookupsPerSecond, type Target, type Workload } from './queries.ts';

/** The figures of one run, by the label that they are printed under. */
export type Figures = Record<string, number>;

export const IMPORT_RATE = 'Import until queryable, lines/s';
export const lookupRate = (by: string): string => `Lookups by ${by}, a second`;
export const lookupP99 = (by: string): string => `Lookups by ${by}, p99 ms`;

export function diskMb(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const sizes = files.map(
    (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.blocks ?? 0,
  );
  return sizes.reduce((total, blocks) => total + blocks * 512, 0) / 1024 ** 2;
}

/** A first round of load is not counted: it warms the server's caches, and Node's compiler. */
export async function lookupFigures(target: Target, workload: Workload): Promise<Figures> {
  const figures: Figures = {};
  for (const by of ['name', 'address'] as const) {
    await lookupsPerSecond(target, by, workload);
    figures[lookupRate(by)] = await lookupsPerSecond(target, by, workload);
    figures[lookupP99(by)] = await checkedLatencyMs(target, by, workload);
  }
  return figures;
}
