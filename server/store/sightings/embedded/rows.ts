import { prepared } from '#server/platform/db/driver.ts';
import type { Connection } from '#server/platform/db/open.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { Rollups } from '#server/store/sightings/engine.ts';
import { type ArrivingRow, type HeldRow, type Row, SPAN } from '#server/store/sightings/model.ts';

// Prepared statements and not the query builder: these run millions of times an import.

const OF_FACT = 'subject = ? and kind = ? and attribute = ? and value = ?';

type HeldColumns = [number, number, number, number, number, number];

function toHeld([source, month, firstSeen, lastSeen, count, days]: HeldColumns): HeldRow {
  return { source, month, firstSeen, lastSeen, count, days };
}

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
  // A statement that could abort would first copy each page that it changes.
  const insert = prepared(
    connection,
    'insert or ignore into sightings values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  );
  const select = (condition: string) =>
    prepared<HeldColumns>(
      connection,
      `select source, month, firstSeen, lastSeen, count, days from sightings
       where ${OF_FACT} ${condition}`,
    ).raw();
  const allRows = select('');
  const newestRow = select('and source = ? order by month desc limit 1');
  const rowsOfSource = select('and source = ?');

  /** Logs mostly arrive in order, and then the source's newest row tells all that is needed. */
  function ownRows({ subject, kind, attribute, value, source, month }: Row): HeldRow[] {
    const columns = newestRow.get(subject, kind, attribute, value, source);
    if (!columns) return [];
    const newest = toHeld(columns);
    if (newest.month <= month) return [newest];
    return rowsOfSource.all(subject, kind, attribute, value, source).map(toHeld);
  }

  return (row) => {
    const { subject, kind, attribute, value, source, month, firstSeen, lastSeen, count, days } =
      row;
    const busySubject = bit(rollups.isBusy('subject', row));
    const busyValue = bit(rollups.isBusy('value', row));
    const isBusy = busySubject || busyValue;
    const held = isBusy ? allRows.all(subject, kind, attribute, value).map(toHeld) : ownRows(row);
    if (isBusy) rollups.recordChanged(row, held);

    row.before = held.find((each) => each.source === source && each.month === month) ?? null;
    if (row.before) {
      const update = month === SPAN ? mergeSpan : mergeObserved;
      update.run(firstSeen, lastSeen, count, days, subject, kind, attribute, value, source, month);
      return false;
    }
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
    );
    rollups.rowInserted(row);
    return !held.some((each) => each.source === source);
  };
}
