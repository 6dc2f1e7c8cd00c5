import type { SortKey } from '#server/platform/db/sort-on-disk.ts';
import type { Fact } from '#server/records/fact.ts';
import { keyText, keyType } from '#server/records/keys.ts';
import { seenWithin } from './calendar.ts';
import {
  type Filters,
  type Listing,
  otherSide,
  type RecordPage,
  type RecordTotals,
  type Row,
  type SeenRecord,
  type Selection,
  type Side,
} from './model.ts';

/** Which side was asked for, and whether for one key or several. */
type Asked = Pick<Selection, 'side' | 'keys'>;

export function factId(fact: Fact): string {
  return `${fact.subject}\0${fact.kind}\0${fact.attribute}\0${fact.value}`;
}

/** Rows with the same id are merged into one record. */
export function groupId(row: Row, distinct?: Side): string {
  return distinct ? row[distinct] : factId(row);
}

/** The rows of each record; or, with `distinct`, of each subject or value. */
export function groupRows<R extends Row>(rows: readonly R[], distinct?: Side): [R, ...R[]][] {
  const groups = new Map<string, [R, ...R[]]>();
  for (const row of rows) {
    const id = groupId(row, distinct);
    const group = groups.get(id);
    if (group) group.push(row);
    else groups.set(id, [row]);
  }
  return [...groups.values()];
}

export function mergeRows(rows: readonly [Row, ...Row[]]): SeenRecord {
  const { kind, subject, attribute, value, firstSeen, lastSeen } = rows[0];
  const sources: number[] = [];
  const via = rows.every((row) => row.via) ? rows[0].via : undefined;
  const record = { kind, subject, attribute, value, firstSeen, lastSeen, sources, count: 0, via };
  for (const row of rows) {
    record.firstSeen = Math.min(record.firstSeen, row.firstSeen);
    record.lastSeen = Math.max(record.lastSeen, row.lastSeen);
    record.count += row.count;
    if (!sources.includes(row.source)) sources.push(row.source);
  }
  return record;
}

function searchedSides({ side, keys }: Asked, distinct?: Side): Side[] {
  if (distinct) return [distinct];
  return 'from' in keys ? ['subject', 'value'] : [otherSide(side)];
}

/** The groups of rows that pass the filters. */
export function filterGroups(
  rows: readonly Row[],
  asked: Asked,
  { start, end, contains, others, distinct }: Filters & { distinct?: Side },
): [Row, ...Row[]][] {
  const wanted = others && new Set(others);
  const text = contains?.toLowerCase();
  const sides = searchedSides(asked, distinct);
  const kept = wanted ? rows.filter((row) => wanted.has(row[otherSide(asked.side)])) : rows;

  return groupRows(kept, distinct).filter(
    (group) =>
      group.some((row) => seenWithin(row, start, end)) &&
      (!text || sides.some((side) => keyText(group[0][side]).toLowerCase().includes(text))),
  );
}

function compare<Field extends string | number>(a: Field, b: Field): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Addresses sort by number, and names and text as they are written. */
export function sortField(record: SeenRecord, sort: NonNullable<Listing['sort']>): string | number {
  if (sort !== 'subject' && sort !== 'value') return record[sort];
  const key = record[sort];
  return keyType(key) === 'domain' ? `n${keyText(key)}` : key;
}

/** Ties fall as they do in the indexes, so that pages agree whichever way they were read. */
export function sortKey(record: SeenRecord, { sort = 'lastSeen' }: Listing): SortKey {
  return [sortField(record, sort), `${record.subject}\0${record.attribute}\0${record.value}`];
}

export function sortRecords(records: SeenRecord[], listing: Listing): SeenRecord[] {
  const direction = listing.order === 'asc' ? 1 : -1;
  return records
    .map((record) => ({ record, key: sortKey(record, listing) }))
    .sort((a, b) => direction * (compare(a.key[0], b.key[0]) || compare(a.key[1], b.key[1])))
    .map(({ record }) => record);
}

export function widenTotals(totals: RecordTotals, records: readonly SeenRecord[]): void {
  totals.total += records.length;
  for (const { firstSeen, lastSeen } of records) {
    totals.firstSeen = Math.min(totals.firstSeen ?? Infinity, firstSeen);
    totals.lastSeen = Math.max(totals.lastSeen ?? -Infinity, lastSeen);
  }
}

/** Merges, filters, sorts and pages rows that are already in memory. */
export function listRows(rows: readonly Row[], asked: Asked, listing: Listing = {}): RecordPage {
  const records = sortRecords(filterGroups(rows, asked, listing).map(mergeRows), listing);
  const { page = 0, size = records.length } = listing;
  const shown = records.slice(page * size, (page + 1) * size);
  const found: RecordPage = { total: 0, firstSeen: null, lastSeen: null, records: shown };
  widenTotals(found, records);
  return found;
}
