import { createHash } from 'node:crypto';
import type { Connection } from '#server/db/open.ts';
import { bit } from '#server/db/sql.ts';
import { type Batch, NUMBERS_PER_ROW, rowAt } from './batch.ts';
import { TermIndexer } from './keywords.ts';
import { type Row, SPAN } from './model.ts';
import { logNews } from './news.ts';
import { RollupKeeper } from './rollup-writes.ts';

// Prepared statements and not the query builder: these run millions of times an import.

const OF_FACT = 'subject = ? and kind = ? and attribute = ? and value = ?';
const WRITER_CACHE_KIB = 64 * 1024;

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
    'insert into sightings values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  );
  const sourceHolds = connection
    .prepare(`select 1 from sightings where ${OF_FACT} and source = ?`)
    .pluck();
  const rowsOf = connection.prepare<unknown[], Row>(`select * from sightings where ${OF_FACT}`);

  return (row) => {
    const { subject, kind, attribute, value, source, month, firstSeen, lastSeen, count, days } =
      row;
    const fact = [subject, kind, attribute, value];
    const busySubject = rollups.isBusy('subject', row);
    const busyValue = rollups.isBusy('value', row);
    const before = busySubject || busyValue ? rowsOf.all(fact) : null;

    const update = month === SPAN ? mergeSpan : mergeObserved;
    let isNew = false;
    if (update.run(firstSeen, lastSeen, count, days, fact, source, month).changes === 0) {
      isNew = sourceHolds.get(fact, source) === undefined;
      insert.run(
        fact,
        source,
        month,
        firstSeen,
        lastSeen,
        count,
        days,
        bit(busySubject),
        bit(busyValue),
      );
      rollups.rowInserted(row);
    }
    if (before) rollups.recordChanged(row, before, rowsOf.all(fact));
    return isNew;
  };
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

function addToTotals(connection: Connection, batch: Batch, added: number): void {
  let [first, last] = [Infinity, -Infinity];
  for (let start = 0; start < batch.rowNumbers.length; start += NUMBERS_PER_ROW) {
    first = Math.min(first, batch.rowNumbers[start] ?? first);
    last = Math.max(last, batch.rowNumbers[start + 1] ?? last);
  }
  const period = first <= last ? [first, last] : [null, null];
  connection
    .prepare(
      `insert into sourceTotals values (?, ?, ?, ?, ?) on conflict do update set
         records = records + excluded.records,
         firstSeen = coalesce(min(firstSeen, excluded.firstSeen), firstSeen, excluded.firstSeen),
         lastSeen = coalesce(max(lastSeen, excluded.lastSeen), lastSeen, excluded.lastSeen),
         updatedAt = excluded.updatedAt`,
    )
    .run(batch.source, added + batch.references.added, period, Date.now());
}

function writeAll(connection: Connection, batch: Batch): number {
  const rollups = new RollupKeeper(connection);
  const writeRow = rowWriter(connection, rollups);
  const terms = new TermIndexer();
  const newRows: Row[] = [];
  for (let index = 0; index < batch.rowIds.length; index++) {
    const row = rowAt(batch, index);
    if (!writeRow(row)) continue;
    terms.add(row);
    newRows.push(row);
  }
  rollups.finish();
  terms.write(connection);

  const added = newRows.length + writeDocuments(connection, batch);
  addToTotals(connection, batch, added);
  const { source, documents, references, segment } = batch;
  logNews(connection, { source, facts: newRows, documents, references: references.types });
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
