import { createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { tryLock } from '#server/platform/db/lock.ts';
import { type Migration, pendingMigrations } from '#server/platform/db/migrate.ts';
import { createDataFolder, openConnection } from '#server/platform/db/open.ts';
import { AppError, conflict, errorMessage, invalid } from '#server/platform/errors.ts';
import { syncFiles } from './durable.ts';
import { backupsFolder, copyPrivately, databasesOf, STATE_FILES, timeStamp } from './files.ts';
import { swapState } from './swap.ts';

const LOCKS = {
  server: 'Stop the server first: it cannot run during a restore.',
  import: 'An import is running. Restore when it has ended.',
  backup: 'A backup or another restore is running. Restore when it has ended.',
};

async function unpack(backup: string, folder: string): Promise<void> {
  if (statSync(backup).isDirectory()) return copyPrivately(backup, folder, STATE_FILES);
  const tar = await import('tar');
  const unpacker = tar.extract({
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (name, entry) => STATE_FILES.includes(name) && 'type' in entry && entry.type === 'File',
    onReadEntry: (entry) => void (entry.mode = 0o600),
  });
  // Unzipped here, since this reads on to the checksum at the very end.
  await pipeline(createReadStream(backup), createGunzip(), unpacker);
}

function verify(folder: string, migrations: readonly Migration[]): void {
  for (const name of databasesOf(folder)) {
    if (!existsSync(join(folder, `${name}.db`))) throw new Error(`it holds no ${name}.db`);
    const connection = openConnection(folder, name);
    try {
      const verdict = connection.pragma('quick_check', { simple: true });
      if (verdict !== 'ok') throw new Error(`${name}.db is damaged`);
      const own = migrations.filter(({ database }) => database === name);
      if (pendingMigrations(connection, own).length === own.length && own.length > 0) {
        throw new Error(`${name}.db is empty`);
      }
    } finally {
      connection.close();
    }
  }
}

/**
 * Replaces a data folder's state with a backup, which is an archive or a folder, once that has
 * proved sound. Returns where the former state is kept, or null if there was none.
 */
export async function restoreBackup(
  dataDir: string,
  backup: string,
  migrations: readonly Migration[],
): Promise<string | null> {
  if (!existsSync(backup)) throw invalid(`There is no file ${backup}.`);
  createDataFolder(dataDir);
  const staged = join(dataDir, 'restoring');
  const cleanUps: (() => void)[] = [];
  try {
    for (const [name, refusal] of Object.entries(LOCKS)) {
      const release = tryLock(dataDir, name);
      if (!release) throw conflict(refusal);
      cleanUps.push(release);
    }
    const clearStaged = (): void => rmSync(staged, { recursive: true, force: true });
    cleanUps.push(clearStaged);
    clearStaged();
    mkdirSync(staged, { mode: 0o700 });
    await unpack(backup, staged);
    verify(staged, migrations);
    syncFiles(staged);

    const former = join(backupsFolder(dataDir), `before-restore-${timeStamp()}`);
    swapState(dataDir, staged, former);
    if (existsSync(join(former, 'workspace.db'))) return former;
    rmSync(former, { recursive: true });
    return null;
  } catch (error) {
    const cause = errorMessage(error).replace(/\.$/, '');
    throw new AppError(
      'conflict',
      `${backup} was not restored, and nothing was changed: ${cause}.`,
    );
  } finally {
    for (const cleanUp of cleanUps.reverse()) cleanUp();
  }
}
