import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tryLock } from '#server/platform/db/lock.ts';
import { conflict } from '#server/platform/errors.ts';
import { logInfo } from '#server/platform/log.ts';
import { STATE_FILES } from './files.ts';

// The old files wait in a folder whose name says how far the swap has come, so that even a swap
// that was killed can be undone.
const LEAVING = 'restore-moving-out';
const ARRIVING = 'restore-moving-in';

function moveState(from: string, to: string): void {
  for (const name of STATE_FILES) {
    if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name));
  }
}

function undoSwap(dataDir: string): void {
  const [leaving, arriving] = [join(dataDir, LEAVING), join(dataDir, ARRIVING)];
  if (existsSync(arriving)) {
    for (const name of STATE_FILES) rmSync(join(dataDir, name), { force: true });
    renameSync(arriving, leaving);
  }
  if (!existsSync(leaving)) return;
  moveState(leaving, dataDir);
  rmdirSync(leaving);
}

/** Puts the files of `staged` in place, and those that they replace in `keepAt`; or does neither. */
export function swapState(dataDir: string, staged: string, keepAt: string): void {
  const [leaving, arriving] = [join(dataDir, LEAVING), join(dataDir, ARRIVING)];
  undoSwap(dataDir);
  try {
    mkdirSync(leaving, { mode: 0o700 });
    moveState(dataDir, leaving);
    renameSync(leaving, arriving);
    moveState(staged, dataDir);
    mkdirSync(dirname(keepAt), { recursive: true, mode: 0o700 });
    renameSync(arriving, keepAt);
  } catch (error) {
    undoSwap(dataDir);
    throw error;
  }
}

export function undoInterruptedRestore(dataDir: string): void {
  if (![LEAVING, ARRIVING].some((name) => existsSync(join(dataDir, name)))) return;
  const release = tryLock(dataDir, 'backup');
  if (!release) throw conflict(`${dataDir} is being restored. Try again when that is done.`);
  try {
    undoSwap(dataDir);
    logInfo('An interrupted restore was undone');
  } finally {
    release();
  }
}
