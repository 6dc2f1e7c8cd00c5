import { prepared } from '#server/platform/db/driver.ts';
import type { Connection } from '#server/platform/db/open.ts';
import { type Bit, bit } from '#server/platform/db/sql.ts';
import type { Rollups } from '#server/store/sightings/engine.ts';
import { type ArrivingRow, type Row, SPAN } from '#server/store/sightings/model.ts';

// Prepared statements and not the query builder: these run millions of times an import.

const OF_FACT = 'subject = ? and kind = ? and attribute = ? and value = ?';

/** Returns a function that stores a row, and says whether its fact is new to its source. */
export function rowWriter(connection: Connection, rollups: Rollups): (row: ArrivingRow) => boolean {
  const merge = (count: string) =>
    prepared(
      connection,
      `update sightings
       set firstSeen = min(firstSeen, ?), lastSeen = max(lastSeen, ?), count = ${count}, days = days | ?
       where ${OF_FACT} and source = ? and month = ?`,
    );
  const mergeObserved = merge('count + ?');
  const mergeSpan = merge('max(count, ?)');
  const insert = prepared(
    connection,
    'insert or ignore into sightings values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  );
  const inOtherMonth = prepared(
    connection,
    `select 1 from sightings where ${OF_FACT} and source = ? and month <> ?`,
  ).pluck();
  const stateOf = prepared<[number, number, number, number]>(
    connection,
    `select firstSeen, lastSeen, count, days from sightings
     where ${OF_FACT} and source = ? and month = ?`,
  ).raw();
  const rowsOf = prepared<Row>(connection, `select * from sightings where ${OF_FACT}`);

  function tryUpdate(row: ArrivingRow): boolean {
    const { subject, kind, attribute, value, source, month, firstSeen, lastSeen, count, days } =
      row;
    const held = stateOf.get(subject, kind, attribute, value, source, month);
    if (!held) return false;
    row.before = { firstSeen: held[0], lastSeen: held[1], count: held[2], days: held[3] };
    const update = month === SPAN ? mergeSpan : mergeObserved;
    update.run(firstSeen, lastSeen, count, days, subject, kind, attribute, value, source, month);
    return true;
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
