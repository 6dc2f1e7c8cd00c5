import { writeRuns } from '#server/store/events/write.ts';
import type { Batch } from './batch.ts';
import { logChanges } from './change-log.ts';
import { writeDocuments } from './documents.ts';
import type { Engine } from './engine.ts';
import { journalRows } from './journal/entries.ts';
import { termsOf } from './keywords.ts';
import { takesFromLines, writeSegments } from './ledger/write-segments.ts';
import { unpackRows } from './packed-rows.ts';
import { RollupKeeper } from './rollup-writes.ts';
import type { SightingsDb, SourceTotals } from './schema.ts';

/** Few enough to be garbage before the collector would move them. */
const ROWS_PER_LOT = 1000;

type Written = Pick<SourceTotals, 'records' | 'firstSeen' | 'lastSeen'>;

async function writeRows(engine: Engine, db: SightingsDb, batch: Batch): Promise<Written> {
  const { rows, source } = batch;
  const written: Written = { records: 0, firstSeen: null, lastSeen: null };
  if (rows.order.length === 0) return written;
  const rollups = await RollupKeeper.open(db, source);

  for (const lot of unpackRows(rows, source, ROWS_PER_LOT)) {
    await rollups.prepareFor(lot);
    const facts = await engine.mergeRows(db, lot, rollups);
    await journalRows(db, batch, lot);
    for (const [family, keys] of termsOf(facts)) await engine.addTerms(db, family, [...keys]);
    const isNew = new Set(facts);
    await logChanges(db, { source, facts, seenAgain: lot.filter((row) => !isNew.has(row)) });

    written.records += facts.length;
    for (const { firstSeen, lastSeen } of lot) {
      written.firstSeen = Math.min(written.firstSeen ?? Infinity, firstSeen);
      written.lastSeen = Math.max(written.lastSeen ?? 0, lastSeen);
    }
  }
  await engine.indexValues(db);
  await rollups.finish();
  return written;
}

async function addToTotals(db: SightingsDb, source: number, written: Written): Promise<void> {
  const held = await db
    .selectFrom('sourceTotals')
    .selectAll()
    .where('source', '=', source)
    .executeTakeFirst();
  const times = [held?.firstSeen, held?.lastSeen, written.firstSeen, written.lastSeen].filter(
    (time) => typeof time === 'number',
  );
  const totals = {
    records: (held?.records ?? 0) + written.records,
    firstSeen: times.length > 0 ? Math.min(...times) : null,
    lastSeen: times.length > 0 ? Math.max(...times) : null,
    updatedAt: Date.now(),
  };
  await db
    .insertInto('sourceTotals')
    .values({ source, ...totals })
    .onConflict((same) => same.column('source').doUpdateSet(totals))
    .execute();
}

/** Call it inside a write. Returns how many of the batch's records are new to its source. */
export async function writeBatch(engine: Engine, db: SightingsDb, batch: Batch): Promise<number> {
  const { source, documents, references, segments } = batch;
  const written = await writeRows(engine, db, batch);
  const added = written.records + (await writeDocuments(db, batch));
  // A sensor that only sends old lines again must still count as silent.
  if (segments.length === 0 || takesFromLines(segments) || added + references.added > 0) {
    await addToTotals(db, source, { ...written, records: added + references.added });
  }
  const importId = batch.importId ?? 0;
  const origin = { source, firstImport: importId, lastImport: importId };
  const events = await writeRuns(db, origin, batch.events);
  await logChanges(db, { source, documents, events, references: references.types });
  await writeSegments(db, batch, segments);
  return added;
}

class TriedOut extends Error {
  constructor(readonly added: number) {
    super('The write was only tried');
  }
}

/** How many of a batch's records would be new to its source. It writes them, and rolls back. */
export async function countNew(engine: Engine, batch: Batch): Promise<number> {
  if (batch.rows.order.length + batch.documents.length === 0) return 0;
  try {
    return await engine.write(async (db) => {
      throw new TriedOut(await writeBatch(engine, db, batch));
    });
  } catch (error) {
    if (error instanceof TriedOut) return error.added;
    throw error;
  }
}
