import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Batch } from './batch.ts';
import { among, anyOf } from './engine.ts';
import type { Selection, StoredDocument } from './model.ts';
import type { SightingsDb } from './schema.ts';
import { matchKeys } from './select.ts';

export interface DocumentSelection extends Pick<Selection, 'sources' | 'keys'> {
  kind: string;
  /** At most so many, to walk a range in steps. */
  limit?: number;
}

/** Documents in the order of their keys, and the versions of each from newest to oldest. */
export async function selectDocuments<Body>(
  db: SightingsDb,
  { kind, keys, sources, limit = Number.MAX_SAFE_INTEGER }: DocumentSelection,
): Promise<StoredDocument<Body>[]> {
  const rows = await db
    .selectFrom('documents')
    .select(['kind', 'key', 'source', 'firstSeen', 'lastSeen', 'body'])
    .where('kind', '=', kind)
    .where(matchKeys(db, 'key', keys))
    .where(among(db, 'source', sources))
    .orderBy('key')
    .orderBy('lastSeen', 'desc')
    .orderBy('hash')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ ...row, body: JSON.parse(row.body) as Body }));
}

/** Returns how many of the documents are new to the source. */
export async function writeDocuments(
  db: SightingsDb,
  { source, documents }: Batch,
): Promise<number> {
  let added = 0;
  for (const chunk of chunksOf(documents, 200)) {
    const rows = chunk.map((document) => ({
      ...document,
      source,
      hash: createHash('sha256').update(document.body).digest('base64url'),
    }));
    const held = await db
      .selectFrom('documents')
      .select(['kind', 'key', 'hash'])
      .where('kind', 'in', [...new Set(rows.map(({ kind }) => kind))])
      .where(
        anyOf(
          db,
          'key',
          rows.map(({ key }) => key),
        ),
      )
      .where(among(db, 'source', [source]))
      .execute();
    const known = new Set(held.map(({ kind, key, hash }) => kind + key + hash));
    added += rows.filter(({ kind, key, hash }) => !known.has(kind + key + hash)).length;

    const widened = {
      firstSeen: sql<number>`least(documents."firstSeen", excluded."firstSeen")`,
      lastSeen: sql<number>`greatest(documents."lastSeen", excluded."lastSeen")`,
    };
    await db
      .insertInto('documents')
      .values(rows)
      .onConflict((same) => same.columns(['kind', 'key', 'source', 'hash']).doUpdateSet(widened))
      .execute();
  }
  return added;
}
