import { lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that is deleted when the running test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The folder and what is in it, as far as anyone but the owner has a right to them. */
export function exposedIn(folder) {
  const names = ['.', ...readdirSync(folder, { recursive: true })];
  return names.filter((name) => lstatSync(join(folder, name)).mode & 0o077);
}
