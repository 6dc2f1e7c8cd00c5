import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Importer, UnreadableFile } from '#server/importers/importer.ts';
import { endedWith, type FolderSource, type SourceChange } from '#server/modules/live/catalogue.ts';
import type { Marks } from '#server/modules/live/marks.ts';
import { errorCode, errorMessage } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import type { ImportAccount } from '#server/store/ingest/import-file.ts';
import { describeImports, importInto } from './import-into.ts';

/** Zeek keeps a folder a day. The limit also ends a loop of links. */
const DEEPEST = 3;

/** Each file's size and time of change, by its path within the folder. */
async function listFiles(root: string, inside = '', depth = 1): Promise<Marks> {
  const files: Marks = new Map();
  for (const entry of (await readdir(join(root, inside))).sort()) {
    const name = join(inside, entry);
    // A log can be rotated away at any moment.
    const stats = entry.startsWith('.') ? null : await stat(join(root, name)).catch(() => null);
    if (stats?.isFile() && stats.size > 0) files.set(name, `${stats.size}:${stats.mtimeMs}`);
    if (!stats?.isDirectory() || depth === DEEPEST) continue;
    const deeper = await listFiles(root, name, depth + 1).catch(() => []);
    for (const [path, mark] of deeper) files.set(path, mark);
  }
  return files;
}

export function explainFolderFailure(error: unknown): string {
  if (errorCode(error) === 'ENOENT') return 'There is no such folder.';
  if (errorCode(error) === 'ENOTDIR') return 'That is a file, not a folder.';
  return errorCode(error) === 'EACCES' ? 'Spoor may not read the folder.' : errorMessage(error);
}

/** Whether reading the folder would find anything to do or to report. */
export async function hasFolderChanged(source: FolderSource, marks: Marks): Promise<boolean> {
  try {
    const files = await listFiles(source.address);
    const isMended = Boolean(source.stored.error) && marks.size === 0 && files.size === 0;
    return isMended || [...files].some(([name, mark]) => marks.get(name) !== mark);
  } catch (error) {
    return source.stored.error !== explainFolderFailure(error);
  }
}

/** Any log has names and addresses in it, and none of them is an indicator for that. */
function refuseFreeText({ name }: Importer): void {
  if (name === 'indicator-list') throw new UnreadableFile('It is in no format of logs or scans.');
}

/** Imports the files that are new or have changed. The ledger passes over their known lines. */
export async function readFolder(
  services: Services,
  source: FolderSource,
  marks: Marks,
): Promise<SourceChange> {
  let files: Marks;
  try {
    files = await listFiles(source.address);
  } catch (error) {
    marks.clear();
    return endedWith(explainFolderFailure(error));
  }
  for (const name of marks.keys()) if (!files.has(name)) marks.delete(name);

  const accounts: ImportAccount[] = [];
  const failures: string[] = [];
  for (const [name, mark] of files) {
    if (marks.get(name) === mark) continue;
    const input = { name, path: join(source.address, name) };
    const account = await importInto(services, source, input, { check: refuseFreeText });
    if (account.error) failures.push(`${name}: ${account.error}`);
    else accounts.push(account);
    marks.set(name, mark);
  }

  // A sensor writes many logs that Spoor has no use for, so those alone are no failure.
  const [failure] = failures;
  if (failure && accounts.length === 0) {
    return source.stored.lastSuccessAt ? {} : endedWith(failure);
  }
  const passedOver = failure ? `; ${failures.length} passed over, such as ${failure}` : '';
  return { ...endedWith(null), lastResult: describeImports(accounts) + passedOver };
}
