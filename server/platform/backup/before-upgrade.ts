import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from '#server/platform/db/lock.ts';
import { openConnection } from '#server/platform/db/open.ts';
import { conflict, errorMessage } from '#server/platform/errors.ts';
import { logInfo } from '#server/platform/log.ts';
import { syncFiles } from './durable.ts';
import {
  backupsFolder,
  copyPrivately,
  databasesOf,
  holdsSightings,
  SMALL_FILES,
  timeStamp,
} from './files.ts';

const PREFIX = 'before-upgrade-';
/** More than one, as an upgrade that failed halfway is backed up again when it is retried. */
const KEPT = 3;

function copyState(dataDir: string, folder: string): void {
  for (const name of databasesOf(dataDir)) {
    const copy = join(folder, `${name}.db`);
    const connection = openConnection(dataDir, name);
    try {
      connection.prepare('vacuum into ?').run(copy);
    } finally {
      connection.close();
    }
    chmodSync(copy, 0o600);
  }
  copyPrivately(dataDir, folder, SMALL_FILES);
  syncFiles(folder);
}

/** Keeps a plain copy that `spoor restore` accepts. Without one, nothing may be migrated. */
export function backUpBeforeUpgrade(dataDir: string): void {
  const release = tryLock(dataDir, 'upgrade');
  if (!release) throw conflict(`Another Spoor is upgrading ${dataDir}. Try again when it is done.`);
  const backups = backupsFolder(dataDir);
  const [draft, folder] = [join(backups, '.upgrading'), join(backups, PREFIX + timeStamp())];
  try {
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    copyState(dataDir, draft);
    renameSync(draft, folder);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
    throw conflict(`Nothing was upgraded, since no backup could be made. ${errorMessage(error)}`);
  } finally {
    release();
  }

  const copies = readdirSync(backups).filter((name) => name.startsWith(PREFIX));
  for (const name of copies.sort().slice(0, -KEPT)) {
    rmSync(join(backups, name), { recursive: true });
  }
  logInfo('Backed up before upgrading', { folder, coversSightings: holdsSightings(dataDir) });
}
