import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '#bench/harness.ts';

export interface Clock {
  now(): number;
  /** Jumps ahead. Between jumps the clock runs at its usual speed. */
  skipTo(time: number): void;
}

/** The clock of every command that is started from now on. */
export function shiftedClock(start: number): Clock {
  const file = join(scratchFolder(), 'shift');
  let shift = -Infinity;

  function skipTo(time: number): void {
    shift = Math.max(shift, time - Date.now());
    writeFileSync(`${file}.new`, String(shift));
    renameSync(`${file}.new`, file);
  }

  skipTo(start);
  const preload = fileURLToPath(new URL('shifted-clock.cjs', import.meta.url));
  process.env.SPOOR_BENCH_CLOCK = file;
  process.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  return { now: () => Date.now() + shift, skipTo };
}
