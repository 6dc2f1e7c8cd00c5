import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Kind } from '#server/records/fact.ts';
import { removeEvents } from '#server/store/events/write.ts';
import { logChanges } from './change-log.ts';
import { among, type Engine, rowsBy } from './engine.ts';
import { removeFromCopies } from './journal/copies.ts';
import { rebuildRollups } from './rollup-writes.ts';
import type { SightingsDb } from './schema.ts';

/** Without `kinds` and `before`, everything of the source, and the memory of its files too. */
export interface Removal {
  source: number;
  /** Events go with contacts. */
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

/** Also sets the source's first and last time anew. */
export async function lowerTotals(db: SightingsDb, source: number, removed: number): Promise<void> {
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

async function deleteChosen(
  db: SightingsDb,
  table: 'sightings' | 'documents',
  chosen: RawBuilder<SqlBool>,
): Promise<number> {
  const { numDeletedRows } = await db.deleteFrom(table).where(chosen).executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

/** Deletes the chosen rows and documents of a source, and lowers its totals. */
export async function deleteSome(
  db: SightingsDb,
  source: number,
  chosen: RawBuilder<SqlBool>,
): Promise<number> {
  const heldBefore = await countFacts(db, source);
  const rows = await deleteChosen(db, 'sightings', chosen);
  const documents = await deleteChosen(db, 'documents', chosen);
  if (rows + documents === 0) return 0;
  await lowerTotals(db, source, heldBefore - (await countFacts(db, source)) + documents);
  return rows + documents;
}

/** Updates rollups and terms, and tells the followers, after rows of a source changed or went. */
export async function reviseSource(engine: Engine, db: SightingsDb, source: number): Promise<void> {
  await rebuildRollups(db, source);
  await pruneTerms(engine, db);
  await logChanges(db, { source, revised: true });
}

/** Call it inside a write. Returns how many rows and documents went. */
export async function removeData(
  engine: Engine,
  db: SightingsDb,
  removal: Removal,
): Promise<number> {
  const { source, kinds, before } = removal;
  const chosen = chosenBy(db, removal);
  const end = before === undefined ? undefined : before - 1;
  const events = kinds?.includes('contact') === false ? 0 : await removeEvents(db, { source, end });
  if (kinds || before !== undefined) {
    await removeFromCopies(db, removal);
    const removed = await deleteSome(db, source, chosen);
    if (removed > 0) await reviseSource(engine, db, source);
    else if (events > 0) await logChanges(db, { source, revised: true });
    return removed;
  }

  const rows = await deleteChosen(db, 'sightings', chosen);
  const documents = await deleteChosen(db, 'documents', chosen);
  for (const table of ['segments', 'journal', 'news', 'sourceTotals'] as const) {
    await db.deleteFrom(table).where('source', '=', source).execute();
  }
  if (rows > 0) await reviseSource(engine, db, source);
  else await logChanges(db, { source, revised: true });
  return rows + documents;
}
