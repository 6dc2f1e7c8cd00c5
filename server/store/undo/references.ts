import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { sql } from 'kysely';
import { bit } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import type { Source } from '#server/store/sources/sources.ts';
import { notingChanges, rollBack, type RowChange, takeChanges } from './row-changes.ts';

// Reference records do not simply add up: a newer version replaces an older. So an import is undone
// by rolling its source back to where it began, and storing the batches of other imports again.

export interface Counts {
  added: number;
  merged: number;
  /** Stored records that made way for these. */
  removed?: number;
}

/** By how many records the source has grown. */
export function growthOf({ added, removed = 0 }: Counts): number {
  return added - removed;
}

/** Where a batch comes from. */
export interface Delivery {
  /** A feed's, a folder's or a provider's batch belongs to no listed import. */
  importId?: number;
  /** Stands for the present, which is long past when a batch is stored again. */
  now: number;
  /** A person brought it, so it may bring back what was undone or deleted. */
  restores: boolean;
}

export type References = Map<string, unknown[]>;

/** Stores a batch's records within a transaction. */
export type WriteReferences = (
  db: ReferenceDb,
  references: References,
  delivery: Delivery,
) => Promise<Counts>;

const pack = (json: string): Buffer => deflateRawSync(json, { level: 1 });
const unpack = (packed: Uint8Array): unknown => JSON.parse(inflateRawSync(packed).toString());

/** Returns how many bytes they take. */
async function saveChanges(db: ReferenceDb, batch: number): Promise<number> {
  let [part, bytes] = [0, 0];
  for await (const list of takeChanges(db)) {
    const changes = pack(list);
    await db.insertInto('journalChanges').values({ batch, part: part++, changes }).execute();
    bytes += changes.length;
  }
  return bytes;
}

async function finishBatch(db: ReferenceDb, id: number, counts: Counts): Promise<void> {
  const added = growthOf(counts);
  const bytes = sql<number>`length(records) + ${await saveChanges(db, id)}`;
  await db.updateTable('journalBatches').set({ added, bytes }).where('id', '=', id).execute();
}

function batchesOf(db: ReferenceDb, source: number) {
  return db.selectFrom('journalBatches').where('source', '=', source);
}

/** Stores a batch, and journals it if it or an earlier one of its source may be undone. */
export async function writeJournalled(
  db: ReferenceDb,
  source: Source,
  write: WriteReferences,
  references: References,
  delivery: Delivery,
): Promise<Counts> {
  const { importId, now, restores } = delivery;
  const ofImport = batchesOf(db, source.id).select('id').where('importId', 'is not', null);
  if (!importId && !(await ofImport.limit(1).executeTakeFirst())) {
    return write(db, references, delivery);
  }

  // Packed first, since a writer is free to change the records.
  const records = pack(JSON.stringify([...references]));
  const batch = { source: source.id, importId, now, restores: bit(restores), at: Date.now() };
  const { id } = await db
    .insertInto('journalBatches')
    .values({ ...batch, records, added: 0, bytes: 0 })
    .returning('id')
    .executeTakeFirstOrThrow();
  const counts = await notingChanges(db, () => write(db, references, delivery));
  await finishBatch(db, id, counts);
  return counts;
}

async function rollBackBatch(db: ReferenceDb, batch: number): Promise<void> {
  const parts = db.selectFrom('journalChanges').where('batch', '=', batch);
  for (const { part } of await parts.select('part').orderBy('part', 'desc').execute()) {
    const stored = await parts.select('changes').where('part', '=', part).executeTakeFirstOrThrow();
    const changes = unpack(stored.changes) as RowChange[];
    for (const change of changes.reverse()) await rollBack(db, change);
  }
  await db.deleteFrom('journalChanges').where('batch', '=', batch).execute();
}

/** Returns how many of its records are new now. */
async function storeAgain(db: ReferenceDb, write: WriteReferences, id: number): Promise<number> {
  const { records, importId, now, restores } = await db
    .selectFrom('journalBatches')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const references = new Map(unpack(records) as [string, unknown[]][]);
  const delivery = { importId: importId ?? undefined, now, restores: restores === 1 };
  const counts = await write(db, references, delivery);
  await finishBatch(db, id, counts);
  return growthOf(counts);
}

/** Returns how many records the source has lost. */
async function rewind(db: ReferenceDb, source: number, write: WriteReferences, imports: number[]) {
  const all = await batchesOf(db, source)
    .select(['id', 'importId', 'added'])
    .orderBy('id')
    .execute();
  const isUndone = ({ importId }: { importId: number | null }) => imports.includes(importId ?? 0);
  const first = all.findIndex(isUndone);
  if (first === -1) return 0;

  const batches = all.slice(first);
  await sql`pragma defer_foreign_keys = on`.execute(db);
  for (const { id } of batches.toReversed()) await rollBackBatch(db, id);

  let lost = batches.reduce((sum, { added }) => sum + added, 0);
  await notingChanges(db, async () => {
    for (const batch of batches) {
      if (isUndone(batch)) {
        await db.deleteFrom('journalBatches').where('id', '=', batch.id).execute();
      } else lost -= await storeAgain(db, write, batch.id);
    }
  });
  return lost;
}

/** One transaction, so that no reader finds the other imports' records missing. It is repeatable. */
export async function undoReferences(
  { reference, sightings }: Services,
  { id: source }: Source,
  write: WriteReferences,
  imports: number[],
): Promise<void> {
  const { records } = await reference.transaction().execute(async (db) => {
    const lost = await rewind(db, source, write, imports);
    return db
      .insertInto('undoneTotals')
      .values({ source, records: lost })
      .onConflict((same) => same.doUpdateSet({ records: sql`records + ${lost}` }))
      .returning('records')
      .executeTakeFirstOrThrow();
  });
  await sightings.countUndone(source, records);
}
