import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Kind } from '#server/records/fact.ts';
import { logChanges } from './change-log.ts';
import { among, type Engine, rowsBy } from './engine.ts';
import { rebuildRollups } from './rollup-writes.ts';
import type { SightingsDb } from './schema.ts';

/** Without `kinds` and `before`, everything of the source, and the memory of its files too. */
export interface Removal {
  source: number;
  kinds?: readonly Kind[];
  /** Only what was last seen before this time. */
  before?: number;
}

function chosenBy(db: SightingsDb, { source, kinds, before }: Removal): RawBuilder<SqlBool> {
  const conditions = [among(db, 'source', [source])];
  if (kinds) conditions.push(among(db, 'kind', kinds));
  if (before !== undefined) conditions.push(sql`"lastSeen" < ${before}`);
  return sql`${sql.join(conditions, sql` and `)}`;
}

async function countFacts(db: SightingsDb, source: number): Promise<number> {
  const facts = db
    .selectFrom('sightings')
    .select(['subject', 'kind', 'attribute', 'value'])
    .distinct();
  const counted = db
    .selectFrom(facts.where('source', '=', source).as('facts'))
    .select(({ fn }) => fn.countAll<number>().as('count'));
  return (await counted.executeTakeFirstOrThrow()).count;
}

async function lowerTotals(db: SightingsDb, source: number, removed: number): Promise<void> {
  const period = await db
    .selectFrom('sightings')
    .select(({ fn }) => [fn.min('firstSeen').as('firstSeen'), fn.max('lastSeen').as('lastSeen')])
    .where('source', '=', source)
    .executeTakeFirstOrThrow();
  await db
    .updateTable('sourceTotals')
    .set((totals) => ({ ...period, records: totals('records', '-', removed) }))
    .where('source', '=', source)
    .execute();
}

/** Forgets the terms that no sighting holds any more. */
async function pruneTerms(engine: Engine, db: SightingsDb): Promise<void> {
  const byValue = sql.table(rowsBy(db, 'value'));
  const { numDeletedRows } = await db
    .deleteFrom('terms')
    .where(sql<SqlBool>`not exists (select 1 from sightings where subject = terms.key)`)
    .where(sql<SqlBool>`not exists (select 1 from ${byValue} where value = terms.key)`)
    .executeTakeFirstOrThrow();
  if (numDeletedRows > 0) await engine.reindexTerms(db);
}

/** Call it inside a write. Returns how many rows and documents went. */
export async function removeData(
  engine: Engine,
  db: SightingsDb,
  removal: Removal,
): Promise<number> {
  const { source } = removal;
  const isWhole = !removal.kinds && removal.before === undefined;
  const remove = async (table: 'sightings' | 'documents'): Promise<number> =>
    Number(
      (await db.deleteFrom(table).where(chosenBy(db, removal)).executeTakeFirstOrThrow())
        .numDeletedRows,
    );

  const heldBefore = isWhole ? 0 : await countFacts(db, source);
  const rows = await remove('sightings');
  const documents = await remove('documents');
  if (isWhole) {
    for (const table of ['segments', 'news', 'sourceTotals'] as const) {
      await db.deleteFrom(table).where('source', '=', source).execute();
    }
  } else if (rows + documents > 0) {
    await lowerTotals(db, source, heldBefore - (await countFacts(db, source)) + documents);
  }
  if (rows > 0) {
    await rebuildRollups(db, source);
    await pruneTerms(engine, db);
  }
  await logChanges(db, { source, revised: isWhole || rows + documents > 0 });
  return rows + documents;
}
