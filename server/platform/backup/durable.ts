import { closeSync, fsyncSync, openSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

function sync(path: string, flags: string): void {
  const file = openSync(path, flags);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Waits until the names in a folder are on the disk. Syncing a new file does not save its name. */
export function syncFolder(folder: string): void {
  // Windows cannot open a folder, and its file system journals names by itself.
  if (process.platform !== 'win32') sync(folder, 'r');
}

/** Waits until the files of a folder are on the disk. None of them may be an open database. */
export function syncFiles(folder: string): void {
  for (const name of readdirSync(folder)) sync(join(folder, name), 'r+');
  syncFolder(folder);
}
