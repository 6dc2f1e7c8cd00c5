import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { InputFile } from '#server/store/ingest/content.ts';

/** Importers read a file more than once, so a pipe is saved first. */
async function savedPipe(name: string, pipe: AsyncIterable<unknown>): Promise<InputFile> {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-import-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, 'piped');
  await pipeline(pipe, createWriteStream(path));
  return { name, path };
}

/** The files that a command's argument names: a file, all in a folder but hidden ones, or `-`. */
export async function* inputFiles(path: string): AsyncIterable<InputFile> {
  if (path === '-') return yield await savedPipe('-', process.stdin);
  // A path that cannot be read is reported as a failed file, like any other.
  const stats = await stat(path).catch(() => null);
  if (stats?.isFIFO()) return yield await savedPipe(path, createReadStream(path));
  if (!stats?.isDirectory()) return yield { name: path, path };

  for (const name of (await readdir(path)).sort()) {
    if (!name.startsWith('.')) yield* inputFiles(join(path, name));
  }
}
