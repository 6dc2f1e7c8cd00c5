import type { Fact } from '#server/records/fact.ts';
import { keyText, keyType } from '#server/records/keys.ts';
import { seenWithin } from './calendar.ts';
import {
  type Filters,
  type Listing,
  otherSide,
  type RecordPage,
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

/** The rows of each record; or, with `distinct`, of each subject or value. */
export function groupRows<R extends Row>(rows: readonly R[], distinct?: Side): [R, ...R[]][] {
  const groups = new Map<string, [R, ...R[]]>();
  for (const row of rows) {
    const id = distinct ? row[distinct] : factId(row);
    const group = groups.get(id);
    if (group) group.push(row);
    else groups.set(id, [row]);
  }
  return [...groups.values()];
}

function mergeRows(rows: readonly [Row, ...Row[]]): SeenRecord {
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
function sortField(record: SeenRecord, sort: NonNullable<Listing['sort']>): string | number {
  if (sort !== 'subject' && sort !== 'value') return record[sort];
  const key = record[sort];
  return keyType(key) === 'domain' ? `n${keyText(key)}` : key;
}

function sortRecords(records: SeenRecord[], listing: Listing): SeenRecord[] {
  const { sort = 'lastSeen', order = 'desc' } = listing;
  const direction = order === 'asc' ? 1 : -1;
  // Ties fall as they do in the indexes, so that pages agree whichever way they were read.
  return records
    .map((record) => ({ record, field: sortField(record, sort) }))
    .sort(
      (a, b) =>
        direction *
        (compare(a.field, b.field) ||
          compare(a.record.subject, b.record.subject) ||
          compare(a.record.attribute, b.record.attribute) ||
          compare(a.record.value, b.record.value)),
    )
    .map(({ record }) => record);
}

/** Merges, filters, sorts and pages rows that are already in memory. */
export function listRows(rows: readonly Row[], asked: Asked, listing: Listing = {}): RecordPage {
  const records = sortRecords(filterGroups(rows, asked, listing).map(mergeRows), listing);
  const { page = 0, size = records.length } = listing;
  let firstSeen: number | null = null;
  let lastSeen: number | null = null;
  for (const record of records) {
    firstSeen = Math.min(firstSeen ?? Infinity, record.firstSeen);
    lastSeen = Math.max(lastSeen ?? -Infinity, record.lastSeen);
  }
  const shown = records.slice(page * size, (page + 1) * size);
  return { total: records.length, firstSeen, lastSeen, records: shown };
}
