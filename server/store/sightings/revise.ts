// Keeps totals, rollups and keywords true when a removal, an undo or a repair takes rows away.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { logChanges } from './change-log.ts';
import { among, type Engine } from './engine.ts';
import { rebuildRollups } from './rollup-writes.ts';
import type { SightingsDb } from './schema.ts';

export type Condition = RawBuilder<SqlBool>;

async function countFacts(db: SightingsDb, source: number, scope: Condition): Promise<number> {
  const facts = db
    .selectFrom('sightings')
    .select(['subject', 'kind', 'attribute', 'value'])
    .distinct()
    .where(scope)
    .where(among(db, 'source', [source]));
  const counted = db
    .selectFrom(facts.as('facts'))
    .select(({ fn }) => fn.countAll<number>().as('count'));
  return (await counted.executeTakeFirstOrThrow()).count;
}

export async function lowerTotal(db: SightingsDb, source: number, removed: number): Promise<void> {
  await db
    .updateTable('sourceTotals')
    .set((totals) => ({ records: totals('records', '-', removed) }))
    .where('source', '=', source)
    .execute();
}

/**
 * Deletes a source's chosen rows, lowers its total, and returns how many went. `scope` is a stretch
 * of the table, which must not part the rows of one fact.
 */
export async function deleteCounted(
  db: SightingsDb,
  table: 'sightings' | 'documents',
  source: number,
  chosen: Condition,
  scope: Condition = sql`true`,
): Promise<number> {
  const factsBefore = table === 'sightings' ? await countFacts(db, source, scope) : 0;
  const deleted = await db.deleteFrom(table).where(scope).where(chosen).executeTakeFirstOrThrow();
  const rows = Number(deleted.numDeletedRows);
  const records =
    table === 'sightings' ? factsBefore - (await countFacts(db, source, scope)) : rows;
  await lowerTotal(db, source, records);
  return rows;
}

/** A write that returns how many rows it took away or changed. If any, a revision is then due. */
export function takeAway(
  engine: Engine,
  source: number,
  work: (db: SightingsDb) => Promise<number>,
): Promise<number> {
  return engine.write(async (db) => {
    const changed = await work(db);
    const totals = db.updateTable('sourceTotals').where('source', '=', source);
    if (changed > 0) await totals.set({ unrevised: sql`unrevised + 1` }).execute();
    return changed;
  });
}

export async function unrevisedWrites(db: SightingsDb, source: number): Promise<number> {
  const totals = db.selectFrom('sourceTotals').select('unrevised').where('source', '=', source);
  return (await totals.executeTakeFirst())?.unrevised ?? 0;
}

/** Goes in steps. Returns how many writes it has made up for. */
export async function mendTotals(engine: Engine, source: number): Promise<number> {
  const writes = await unrevisedWrites(engine.db, source);
  await rebuildRollups(engine, source);
  await engine.pruneTerms();
  await engine.write(async (db) => {
    const period = await db
      .selectFrom('sightings')
      .select(({ fn }) => [fn.min('firstSeen').as('firstSeen'), fn.max('lastSeen').as('lastSeen')])
      .where('source', '=', source)
      .executeTakeFirstOrThrow();
    await db.updateTable('sourceTotals').where('source', '=', source).set(period).execute();
    return 0;
  });
  return writes;
}

/** If more was taken away meanwhile, another revision stays due. */
export async function markRevised(
  db: SightingsDb,
  source: number,
  writes: number,
): Promise<number> {
  const totals = db.updateTable('sourceTotals').where('source', '=', source);
  await totals.set({ unrevised: 0 }).where('unrevised', '=', writes).execute();
  return 0;
}

/** What is due is stored, so this also finishes work that a kill has cut off. */
export async function reviseIfDue(engine: Engine, source: number): Promise<void> {
  if (await unrevisedWrites(engine.db, source)) await reviseSource(engine, source);
}

/** Ends by telling the followers. */
export async function reviseSource(engine: Engine, source: number): Promise<void> {
  const writes = await mendTotals(engine, source);
  await engine.write(async (db) => {
    await logChanges(db, { source, revised: true });
    return markRevised(db, source, writes);
  });
}
