import { hash as digest } from 'node:crypto';
import { sql } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Batch } from './batch.ts';
import { among, anyOf } from './engine.ts';
import { fingerprintOfDocument, journalRecords } from './journal/entries.ts';
import type { Selection, StoredDocument } from './model.ts';
import type { SightingsDb } from './schema.ts';
import { matchKeys } from './select.ts';

export interface DocumentSelection extends Pick<Selection, 'sources' | 'keys'> {
  kind: string;
  /** At most so many, to walk a range in steps. */
  limit?: number;
}

export const hashOfBody = (body: string): string => digest('sha256', body, 'base64url');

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

export async function hasDocuments(db: SightingsDb, kind: string): Promise<boolean> {
  const ofKind = db.selectFrom('documents').select('kind').where('kind', '=', kind);
  return (await ofKind.limit(1).executeTakeFirst()) !== undefined;
}

/** Returns how many of the documents are new to the source. */
export async function writeDocuments(db: SightingsDb, batch: Batch): Promise<number> {
  const { source, documents } = batch;
  let added = 0;
  for (const chunk of chunksOf(documents, 200)) {
    const arriving = chunk.map(({ kind, key, body, hash, parts }) => ({
      parts,
      row: {
        kind,
        key,
        body,
        hash,
        source,
        firstSeen: Math.min(...parts.map(({ firstSeen }) => firstSeen)),
        lastSeen: Math.max(...parts.map(({ lastSeen }) => lastSeen)),
      },
    }));
    const rows = arriving.map(({ row }) => row);
    const held = await db
      .selectFrom('documents')
      .select(['kind', 'key', 'hash', 'firstSeen', 'lastSeen'])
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
    const known = new Map(held.map((row) => [fingerprintOfDocument(row), row]));
    const records = arriving.map(({ row, parts }) => {
      const fingerprint = fingerprintOfDocument(row);
      const before = known.get(fingerprint);
      return {
        fingerprint,
        isSpan: true,
        parts,
        before: before ? { ...before, count: 0, days: 0 } : null,
      };
    });
    added += records.filter(({ before }) => !before).length;
    await journalRecords(db, batch, 'documents', records);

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
