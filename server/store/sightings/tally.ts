import { DAY_MS, dayNumber } from '#contract/time.ts';
import { observedDays, placeOf } from './calendar.ts';
import { type Activity, type HeldRow, type Row, SPAN } from './model.ts';

type Period = [from: number, to: number];

/**
 * Counts are kept for each exact set of sources, such as `1,4`. Whichever sources a reader may
 * see, adding the sets that hold one of them counts each record once.
 */
interface AttributeTally {
  records: Record<string, number>;
  days: Record<string, Record<number, number>>;
  seen: Record<number, Period>;
  spans: Record<number, Period[]>;
}

/** The totals of many records, by attribute. It can be kept current one record at a time. */
export type Tally = Map<string, AttributeTally>;

export function parseTally(text: string): Tally {
  return new Map(JSON.parse(text) as [string, AttributeTally][]);
}

export function writeTally(tally: Tally): string {
  return JSON.stringify([...tally]);
}

function setOf(sources: number[]): string {
  return sources.length === 1 ? String(sources[0]) : [...new Set(sources)].sort().join();
}

function joinPeriods(periods: Period[]): Period[] {
  const joined: Period[] = [];
  for (const [from, to] of periods.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

function widen(part: AttributeTally, row: Row): void {
  const [first, last] = part.seen[row.source] ?? [Infinity, -Infinity];
  part.seen[row.source] = [Math.min(first, row.firstSeen), Math.max(last, row.lastSeen)];
  if (row.month !== SPAN) return;
  const span: Period = [dayNumber(row.firstSeen), dayNumber(row.lastSeen)];
  part.spans[row.source] = joinPeriods([...(part.spans[row.source] ?? []), span]);
}

function addTo(counts: Record<string, number>, key: string | number, change: number): void {
  counts[key] = (counts[key] ?? 0) + change;
}

/** Counts a row that arrives for a record, given the rows that the record had before. */
export function countRow(tally: Tally, row: Row, held: readonly HeldRow[]): void {
  let part = tally.get(row.attribute);
  if (!part) tally.set(row.attribute, (part = { records: {}, days: {}, seen: {}, spans: {} }));

  const { source, month } = row;
  widen(part, row);

  if (!held.some((each) => each.source === source)) {
    const { records } = part;
    const others = held.map((each) => each.source);
    if (others.length > 0) addTo(records, setOf(others), -1);
    addTo(records, setOf([...others, source]), 1);
  }

  const ofMonth = held.filter((each) => each.month === month);
  const counted = ofMonth.reduce(
    (days, each) => days | (each.source === source ? each.days : 0),
    0,
  );
  for (const day of observedDays({ month, days: row.days & ~counted })) {
    const { dayBit } = placeOf(day * DAY_MS);
    const others = ofMonth.filter(({ days }) => days & dayBit).map((each) => each.source);
    if (others.length > 0) addTo((part.days[setOf(others)] ??= {}), day, -1);
    addTo((part.days[setOf([...others, source])] ??= {}), day, 1);
  }
}

/** Adds the rows of one record, after the first few that are counted already. */
export function countRecord(tally: Tally, rows: readonly Row[], counted = 0): void {
  const held = rows.slice(0, counted);
  for (const row of rows.slice(counted)) {
    countRow(tally, row, held);
    held.push(row);
  }
}

export function tallyOf(records: Iterable<readonly Row[]>): Tally {
  const tally: Tally = new Map();
  for (const rows of records) countRecord(tally, rows);
  return tally;
}

/** What a tally says to a reader of these sources and attributes. */
export function readTally(
  tally: Tally,
  sources: readonly number[],
  wantsAttribute: (attribute: string) => boolean = () => true,
): Activity {
  const visible = <Entry>(bySet: Record<string, Entry>): Entry[] =>
    Object.entries(bySet)
      .filter(([set]) => set.split(',').some((source) => sources.includes(Number(source))))
      .map(([, entry]) => entry);

  const parts = [...tally].filter(([attribute]) => wantsAttribute(attribute));
  const counts = parts
    .map(([attribute, part]) => [attribute, sum(visible(part.records))] as const)
    .filter(([, count]) => count > 0);
  const seen = parts.flatMap(([, part]) => visible(part.seen));

  const days = new Map<number, number>();
  for (const counted of parts.flatMap(([, part]) => visible(part.days))) {
    for (const [day, count] of Object.entries(counted)) {
      days.set(Number(day), (days.get(Number(day)) ?? 0) + count);
    }
  }

  return {
    total: sum(counts.map(([, count]) => count)),
    firstSeen: seen.length > 0 ? Math.min(...seen.map(([first]) => first)) : null,
    lastSeen: seen.length > 0 ? Math.max(...seen.map(([, last]) => last)) : null,
    byAttribute: Object.fromEntries(counts),
    days: [...days].filter(([, count]) => count > 0).sort((a, b) => a[0] - b[0]),
    spans: joinPeriods(parts.flatMap(([, part]) => visible(part.spans).flat())),
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
