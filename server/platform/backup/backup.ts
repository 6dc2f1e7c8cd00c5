import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { chmod, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { withLock } from '#server/platform/db/lock.ts';
import { openConnection } from '#server/platform/db/open.ts';
import { conflict, invalid } from '#server/platform/errors.ts';
import { copyPrivately, databasesOf, SMALL_FILES, timeStamp } from './files.ts';

const PAGES_A_STEP = 4096;

export const archiveName = (): string => `spoor-${timeStamp()}.tar.gz`;
export const ARCHIVE_NAME = /^spoor-\d{8}T\d{9}Z\.tar\.gz$/;

/**
 * Copies the databases as they all were at one moment, while others go on writing. Copied one after
 * another, sightings could belong to a source that the workspace has never heard of.
 */
async function copyDatabases(dataDir: string, folder: string): Promise<void> {
  const readers = databasesOf(dataDir).map((name) => ({
    copy: join(folder, `${name}.db`),
    connection: openConnection(dataDir, name),
  }));
  try {
    const gate = openConnection(dataDir, 'workspace');
    try {
      gate.exec('begin immediate');
      for (const { connection } of readers) connection.exec('begin; select * from migrations');
    } finally {
      gate.close();
    }
    for (const { copy, connection } of readers) {
      await connection.backup(copy, { progress: () => PAGES_A_STEP });
      await chmod(copy, 0o600);
    }
  } finally {
    for (const { connection } of readers) connection.close();
  }
}

/** Writes a data folder to one archive, which appears only once it is whole. */
export async function writeBackup(dataDir: string, archive: string): Promise<void> {
  if (!existsSync(join(dataDir, 'workspace.db'))) {
    throw invalid(`${dataDir} is not a data folder of Spoor. Name one with --data.`);
  }
  if (existsSync(archive)) throw conflict(`${archive} exists already. Choose another name.`);
  const tar = await import('tar');

  await withLock(dataDir, 'backup', async () => {
    // One name for each data folder, so that its next backup clears what a killed one left.
    const owner = createHash('sha256').update(dataDir).digest('hex').slice(0, 12);
    const scratch = join(dirname(archive), `.spoor-unfinished-${owner}`);
    const [copies, draft] = [join(scratch, 'copies'), join(scratch, 'archive')];
    await rm(scratch, { recursive: true, force: true });
    await mkdir(copies, { recursive: true, mode: 0o700 });
    try {
      await copyDatabases(dataDir, copies);
      copyPrivately(dataDir, copies, SMALL_FILES);
      const packed = tar.create(
        { cwd: copies, gzip: { level: 3 }, portable: true, strict: true },
        await readdir(copies),
      );
      await pipeline(packed, createWriteStream(draft, { mode: 0o600, flush: true }));
      await rename(draft, archive);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
}
