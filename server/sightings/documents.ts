import { oneOf } from '#server/db/sql.ts';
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
  { kind, keys, sources, limit = -1 }: DocumentSelection,
): Promise<StoredDocument<Body>[]> {
  const rows = await db
    .selectFrom('documents')
    .select(['kind', 'key', 'source', 'firstSeen', 'lastSeen', 'body'])
    .where('kind', '=', kind)
    .where(matchKeys('key', keys))
    .where(oneOf('source', sources))
    .orderBy('key')
    .orderBy('lastSeen', 'desc')
    .orderBy('hash')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ ...row, body: JSON.parse(row.body) as Body }));
}
