import { CompiledQuery, type Insertable } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';

/** Written out, because building such statements took longer than running them. */
export async function replaceRows<Table extends 'listEntries' | 'listChanges'>(
  db: WorkspaceDb,
  table: Table,
  rows: readonly Insertable<WorkspaceTables[Table]>[],
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof (typeof rows)[number] & string)[];
  const marks = `(${columns.map(() => '?').join()})`;
  for (const some of chunksOf(rows, 50)) {
    const text = `replace into ${table} (${columns.join()}) values ${some.map(() => marks).join()}`;
    const parameters: unknown[] = [];
    for (const row of some) for (const column of columns) parameters.push(row[column]);
    await db.executeQuery(CompiledQuery.raw(text, parameters));
  }
}
