import { lstat, readdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import type { Status } from '#contract/routes/workspace/operations.ts';
import { DATABASES } from '#server/platform/db/open.ts';

const PARTS = [...DATABASES, 'backups', 'uploads'];

/** Files come and go while they are counted, and one that has gone takes no room. */
async function sizeOf(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path).catch(() => [])) bytes += await sizeOf(join(path, name));
  return bytes;
}

export async function diskUse(dataDir: string): Promise<Status['disk']> {
  const sizes = new Map([...PARTS, 'other'].map((name) => [name, 0]));
  for (const file of await readdir(dataDir)) {
    const part = PARTS.find((name) => file.split('.')[0] === name) ?? 'other';
    sizes.set(part, (sizes.get(part) ?? 0) + (await sizeOf(join(dataDir, file))));
  }
  const { bavail, blocks, bsize } = await statfs(dataDir);
  return {
    freeBytes: bavail * bsize,
    totalBytes: blocks * bsize,
    parts: [...sizes].map(([name, bytes]) => ({ name, bytes })),
  };
}
