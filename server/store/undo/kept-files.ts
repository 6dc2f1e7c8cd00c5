import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import type { InputFile } from '#server/store/ingest/content.ts';

// An import passes over the lines that an earlier one stored, yet it has supplied them too. Its
// file is kept, and is imported again if the earlier one is undone. For logs, see `repeated-lines.ts`.

const PART_BYTES = 4 * 1024 ** 2;

export interface KeptFile {
  input: InputFile;
  importId: number;
  format: string;
  now: number;
}

function contentOf(input: InputFile): AsyncIterable<Uint8Array> | Uint8Array[] {
  if ('bytes' in input) return [input.bytes];
  return createReadStream(input.path, { highWaterMark: PART_BYTES });
}

/** Equal files share one copy. */
export async function keepFile(db: ReferenceDb, source: number, file: KeptFile): Promise<void> {
  const hash = createHash('sha256');
  for await (const chunk of contentOf(file.input)) hash.update(chunk);
  const digest = hash.digest('base64url');

  const same = db.selectFrom('keptFiles').select('id').where('digest', '=', digest).limit(1);
  if (!(await same.executeTakeFirst())) {
    let part = 0;
    for await (const chunk of contentOf(file.input)) {
      const gzip = gzipSync(chunk, { level: 1 });
      await db.replaceInto('keptContent').values({ digest, part: part++, gzip }).execute();
    }
  }
  const input = { ...file.input, path: undefined, bytes: undefined };
  const settings = JSON.stringify({ ...file, input });
  const kept = { source, importId: file.importId, at: Date.now(), digest, settings };
  await db.insertInto('keptFiles').values(kept).execute();
}

async function unpackContent(db: ReferenceDb, digest: string, path: string): Promise<void> {
  const parts = db.selectFrom('keptContent').select('gzip').where('digest', '=', digest);
  await writeFile(path, '', { mode: 0o600 });
  for (let part = 0; ; part++) {
    const stored = await parts.where('part', '=', part).executeTakeFirst();
    if (!stored) return;
    await appendFile(path, gunzipSync(stored.gzip));
  }
}

/** The first copy of each file that later imports brought to a source. Each lasts until the next. */
export async function* filesKeptAfter(
  { reference, config }: Services,
  source: number,
  importId: number,
): AsyncIterable<KeptFile> {
  const kept = await reference
    .selectFrom('keptFiles')
    .select(({ fn }) => [fn.min('id').as('first'), 'digest', 'settings'])
    .where('source', '=', source)
    .where('importId', '>', importId)
    .groupBy('digest')
    .orderBy('first')
    .execute();
  // Imports take turns, so one scratch file serves them all.
  const path = join(config.dataDir, 'unpacked');
  try {
    for (const { digest, settings } of kept) {
      await unpackContent(reference, digest, path);
      const file = JSON.parse(settings) as KeptFile;
      yield { ...file, input: { ...file.input, path } };
    }
  } finally {
    await rm(path, { force: true });
  }
}

/** Hold the import lock: a file that is still being kept has content that looks unused. */
export async function forgetKeptFiles(
  db: ReferenceDb,
  source: number,
  upTo = Number.MAX_SAFE_INTEGER,
): Promise<void> {
  await db.deleteFrom('keptFiles').where('source', '=', source).where('at', '<=', upTo).execute();
  await dropUnusedContent(db);
}

/** Call it after rows of `keptFiles` were deleted. */
export async function dropUnusedContent(db: ReferenceDb): Promise<void> {
  const used = db.selectFrom('keptFiles').select('digest');
  await db.deleteFrom('keptContent').where('digest', 'not in', used).execute();
}
