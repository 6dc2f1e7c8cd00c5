import { createHash } from 'node:crypto';
import type { Connection } from '#server/db/open.ts';
import { type Bit, bit } from '#server/db/sql.ts';
import type { Batch } from './batch.ts';
import { TermIndexer } from './keywords.ts';
import { type Row, SPAN } from './model.ts';
import { logNews, packFact } from './news.ts';
import { unpackRows } from './packed-rows.ts';
import { RollupKeeper } from './rollup-writes.ts';

// Prepared statements and not the query builder: these run millions of times an import.

const OF_FACT = 'subject = ? and kind = ? and attribute = ? and value = ?';
const WRITER_CACHE_KIB = 40 * 1024;
/** New facts are indexed and announced in lots of this size, to keep few of them in memory. */
const FACTS_PER_LOT = 5000;

/** Returns a function that stores a row, and says whether its fact is new to its source. */
function rowWriter(connection: Connection, rollups: RollupKeeper): (row: Row) => boolean {
  const merge = (count: string) =>
    connection.prepare(
      `update sightings
       set firstSeen = min(firstSeen, ?), lastSeen = max(lastSeen, ?), count = ${count}, days = days | ?
       where ${OF_FACT} and source = ? and month = ?`,
    );
  const mergeObserved = merge('count + ?');
  const mergeSpan = merge('max(count, ?)');
  const insert = connection.prepare(
    'insert or ignore into sightings values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  );
  const inOtherMonth = connection
    .prepare(`select 1 from sightings where ${OF_FACT} and source = ? and month <> ?`)
    .pluck();
  const rowsOf = connection.prepare<unknown[], Row>(`select * from sightings where ${OF_FACT}`);

  function tryUpdate(row: Row): boolean {
    const { subject, kind, attribute, value, source, month, firstSeen, lastSeen, count, days } =
      row;
    const update = month === SPAN ? mergeSpan : mergeObserved;
    return (
      update.run(firstSeen, lastSeen, count, days, subject, kind, attribute, value, source, month)
        .changes > 0
    );
  }

  function tryInsert(row: Row, busySubject: Bit, busyValue: Bit): boolean {
    const { subject, kind, attribute, value, source, month, firstSeen, lastSeen, count, days } =
      row;
    return (
      insert.run(
        subject,
        kind,
        attribute,
        value,
        source,
        month,
        firstSeen,
        lastSeen,
        count,
        days,
        busySubject,
        busyValue,
      ).changes > 0
    );
  }

  let inserted = false;
  return (row) => {
    const { subject, kind, attribute, value, source, month } = row;
    const busySubject = bit(rollups.isBusy('subject', row));
    const busyValue = bit(rollups.isBusy('value', row));
    const before = busySubject || busyValue ? rowsOf.all(subject, kind, attribute, value) : null;

    // New rows come in runs, and so do known ones: try first what the last row needed.
    if (inserted) inserted = tryInsert(row, busySubject, busyValue) || !tryUpdate(row);
    else inserted = !tryUpdate(row) && tryInsert(row, busySubject, busyValue);

    if (before) rollups.recordChanged(row, before, rowsOf.all(subject, kind, attribute, value));
    if (!inserted) return false;
    rollups.rowInserted(row);
    return inOtherMonth.get(subject, kind, attribute, value, source, month) === undefined;
  };
}

interface Written {
  added: number;
  firstSeen: number | null;
  lastSeen: number | null;
}

function writeRows(connection: Connection, { rows, source }: Batch): Written {
  const rollups = new RollupKeeper(connection);
  const writeRow = rowWriter(connection, rollups);
  const terms = new TermIndexer();
  const written: Written = { added: 0, firstSeen: null, lastSeen: null };
  let packedFacts = '';

  function finishLot(): void {
    terms.write(connection);
    logNews(connection, { source, packedFacts });
    packedFacts = '';
  }

  for (const row of unpackRows(rows, source)) {
    written.firstSeen = Math.min(written.firstSeen ?? Infinity, row.firstSeen);
    written.lastSeen = Math.max(written.lastSeen ?? 0, row.lastSeen);
    if (!writeRow(row)) continue;
    terms.add(row);
    packedFacts += packFact(row);
    if (++written.added % FACTS_PER_LOT === 0) finishLot();
  }
  finishLot();
  rollups.finish();
  return written;
}

/** Returns how many of the documents are new to the source. */
function writeDocuments(connection: Connection, { source, documents }: Batch): number {
  const merge = connection.prepare(
    `update documents set firstSeen = min(firstSeen, ?), lastSeen = max(lastSeen, ?)
     where kind = ? and key = ? and source = ? and hash = ?`,
  );
  const insert = connection.prepare('insert into documents values (?, ?, ?, ?, ?, ?, ?)');
  let added = 0;
  for (const { kind, key, firstSeen, lastSeen, body } of documents) {
    const identity = [kind, key, source, createHash('sha256').update(body).digest('base64url')];
    if (merge.run(firstSeen, lastSeen, identity).changes > 0) continue;
    insert.run(identity, firstSeen, lastSeen, body);
    added++;
  }
  return added;
}

function addToTotals(connection: Connection, source: number, written: Written): void {
  connection
    .prepare(
      `insert into sourceTotals values (?, ?, ?, ?, ?) on conflict do update set
         records = records + excluded.records,
         firstSeen = coalesce(min(firstSeen, excluded.firstSeen), firstSeen, excluded.firstSeen),
         lastSeen = coalesce(max(lastSeen, excluded.lastSeen), lastSeen, excluded.lastSeen),
         updatedAt = excluded.updatedAt`,
    )
    .run(source, written.added, written.firstSeen, written.lastSeen, Date.now());
}

function writeAll(connection: Connection, batch: Batch): number {
  const { source, documents, references, segment } = batch;
  const written = writeRows(connection, batch);
  const added = written.added + writeDocuments(connection, batch);
  addToTotals(connection, source, { ...written, added: added + references.added });
  logNews(connection, { source, documents, references: references.types });
  if (segment) {
    const checks = Buffer.from(segment.checks.buffer);
    connection.prepare('insert into segments values (?, ?, ?)').run(source, segment.key, checks);
  }
  return added;
}

/** Stores a batch wholly or not at all. Returns how many of its records are new to its source. */
export function writeBatch(connection: Connection, batch: Batch): number {
  connection.pragma(`cache_size = -${WRITER_CACHE_KIB}`);
  return connection.transaction(writeAll).immediate(connection, batch);
}
