import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Place } from '#server/importers/importer.ts';
import { findDate } from '#server/importers/intel/describe/written-dates.ts';
import type { InputFile } from '#server/store/ingest/content.ts';

/** As in `2021/03/Operation X/indicators/`. */
const MOST_FOLDERS_ABOVE = 4;

/** Importers read a file more than once, so a pipe is saved first. */
async function savedPipe(name: string, pipe: AsyncIterable<unknown>): Promise<InputFile> {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-import-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, 'piped');
  await pipeline(pipe, createWriteStream(path));
  return { name, path };
}

/**
 * The part of a path that tells of a report: from the argument on, and before that only folders
 * that are dated. A home folder says nothing about a file in it.
 */
function placeOf(path: string, argument: string): Place {
  const parts = resolve(path).split(sep);
  const given = resolve(argument).split(sep).length - 1;
  const nearest = Math.max(given - MOST_FOLDERS_ABOVE, 0);
  const dated = parts
    .slice(nearest, given)
    .findIndex((part) => /^(?:19|20)\d\d$/.test(part) || findDate(part));
  const start = dated < 0 ? given : nearest + dated;
  return { path: parts.slice(start).join('/'), scope: parts.slice(0, start).join('/') };
}

/** Files that are named together with a README are its folder, as a shell expands `report/*`. */
export function argumentOf(path: string, paths: string[]): string {
  const isReadme = (other: string): boolean =>
    /^readme\b/i.test(basename(other)) && dirname(other) === dirname(path);
  return paths.some(isReadme) ? dirname(path) : path;
}

/** The files that a command's argument names: a file, all in a folder but hidden ones, or `-`. */
export async function* inputFiles(path: string, argument = path): AsyncIterable<InputFile> {
  if (path === '-') return yield await savedPipe('-', process.stdin);
  // A path that cannot be read is reported as a failed file, like any other.
  const stats = await stat(path).catch(() => null);
  if (stats?.isFIFO()) return yield await savedPipe(path, createReadStream(path));
  if (!stats?.isDirectory()) return yield { name: path, path, place: placeOf(path, argument) };

  for (const name of (await readdir(path)).sort()) {
    if (!name.startsWith('.')) yield* inputFiles(join(path, name), argument);
  }
}
