import { createHash } from 'node:crypto';
import { CompiledQuery, type Insertable, type Kysely } from 'kysely';

/**
 * Inserts rows that all have the same fields in the same order. It reuses one statement, because
 * building a query costs several times more than running it. That takes a row at a time: for more,
 * SQLite would copy every page that they touch to a journal on disk.
 */
export async function insertRows<Tables, Name extends keyof Tables & string>(
  db: Kysely<Tables>,
  table: Name,
  rows: readonly Insertable<Tables[Name]>[],
  verb: 'insert' | 'insert or replace' | 'insert or ignore' = 'insert',
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const places = columns.map(() => '?').join();
  const statement = CompiledQuery.raw(
    `${verb} into ${table} (${columns.join()}) values (${places})`,
  );

  await db.getExecutor().provideConnection(async (connection) => {
    for (const row of rows) {
      await connection.executeQuery({ ...statement, parameters: Object.values(row) });
    }
  });
}

/** A short text that changes whenever the value does. */
export function digestOf(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 16);
}
