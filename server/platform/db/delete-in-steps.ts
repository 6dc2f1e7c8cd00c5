import { setImmediate as letOthersIn } from 'node:timers/promises';
import { type Kysely, type RawBuilder, sql } from 'kysely';

const ROWS_A_STEP = 1000;

/** Deletes any number of rows of an SQLite table, and lets other writers in between the steps. */
export async function deleteInSteps<Tables>(
  db: Kysely<Tables>,
  table: keyof Tables & string,
  condition: RawBuilder<unknown>,
): Promise<void> {
  const step = sql`delete from ${sql.table(table)} where ${condition} limit ${ROWS_A_STEP}`;
  while ((await db.transaction().execute((within) => step.execute(within))).numAffectedRows) {
    await letOthersIn();
  }
}
