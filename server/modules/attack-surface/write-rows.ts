import { createHash } from 'node:crypto';
import { CompiledQuery, type Insertable, type Kysely } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';

const ROWS_PER_STATEMENT = 20;

/**
 * Inserts rows that all have the same fields in the same order. It reuses two statements, because
 * building a query costs several times more than running it.
 */
export async function insertRows<Tables, Name extends keyof Tables & string>(
  db: Kysely<Tables>,
  table: Name,
  rows: readonly Insertable<Tables[Name]>[],
  verb: 'insert' | 'insert or replace' | 'insert or ignore' = 'insert',
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const tuple = `(${columns.map(() => '?').join()})`;
  const statementFor = (count: number): string =>
    `${verb} into ${table} (${columns.join()}) values ${Array(count).fill(tuple).join()}`;
  const [forMany, forOne] = [statementFor(ROWS_PER_STATEMENT), statementFor(1)];

  for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT)) {
    const values = chunk.map((row) => Object.values(row));
    if (chunk.length === ROWS_PER_STATEMENT) {
      await db.executeQuery(CompiledQuery.raw(forMany, ([] as unknown[]).concat(...values)));
    } else {
      for (const row of values) await db.executeQuery(CompiledQuery.raw(forOne, row));
    }
  }
}

/** A short text that changes whenever the value does. */
export function digestOf(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 16);
}
