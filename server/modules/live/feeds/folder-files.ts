import { access, constants, lstat, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, errorMessage } from '#server/platform/errors.ts';

/** Enough for `publisher/year/report/indicators/`. The limit also ends a loop of links. */
const DEEPEST = 5;

export interface FolderFile {
  /** Its size and time of change, or its problem. It is read again when this changes. */
  stamp: string;
  /** Why it cannot be opened. */
  problem?: string;
}

export function explainFolderFailure(error: unknown): string {
  if (errorCode(error) === 'ENOENT') return 'There is no such folder.';
  if (errorCode(error) === 'ENOTDIR') return 'That is a file, not a folder.';
  return errorCode(error) === 'EACCES' ? 'Spoor may not read the folder.' : errorMessage(error);
}

async function problemOf(path: string, error: unknown): Promise<string | null> {
  if (errorCode(error) === 'EACCES') return 'Spoor may not read it.';
  if (errorCode(error) !== 'ENOENT') return errorMessage(error);
  // A log can be rotated away at any moment.
  const isLink = (await lstat(path).catch(() => null))?.isSymbolicLink();
  return isLink ? 'It is a link to nothing.' : null;
}

/** The files that hold something, and what cannot be opened, by their paths within the folder. */
export async function listFiles(
  root: string,
  inside = '',
  depth = 1,
): Promise<Map<string, FolderFile>> {
  const files = new Map<string, FolderFile>();
  for (const entry of (await readdir(join(root, inside))).sort()) {
    if (entry.startsWith('.') || entry === 'lost+found') continue;
    const name = join(inside, entry);
    const path = join(root, name);
    try {
      const stats = await stat(path);
      if (stats.isFile() && stats.size > 0) {
        await access(path, constants.R_OK);
        files.set(name, { stamp: `${stats.size}:${stats.mtimeMs}` });
      }
      if (!stats.isDirectory() || depth === DEEPEST) continue;
      for (const [deeper, file] of await listFiles(root, name, depth + 1)) files.set(deeper, file);
    } catch (error) {
      const problem = await problemOf(path, error);
      if (problem) files.set(name, { stamp: problem, problem });
    }
  }
  return files;
}
