import { dayNumber } from '#contract/time.ts';
import { observedDays } from './calendar.ts';
import { type Activity, type Row, SPAN } from './model.ts';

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

/** Adds all the rows of one record, or takes them out before they change. Times only ever widen. */
export function countRecord(tally: Tally, rows: readonly Row[], change: 1 | -1 = 1): void {
  if (!rows[0]) return;
  const part = tally.get(rows[0].attribute) ?? { records: {}, days: {}, seen: {}, spans: {} };
  tally.set(rows[0].attribute, part);

  const set = setOf(rows.map((row) => row.source));
  part.records[set] = (part.records[set] ?? 0) + change;

  const sourcesByDay = new Map<number, number[]>();
  for (const row of rows) {
    if (change === 1) widen(part, row);
    for (const day of observedDays(row)) {
      sourcesByDay.set(day, [...(sourcesByDay.get(day) ?? []), row.source]);
    }
  }
  for (const [day, sources] of sourcesByDay) {
    const days = (part.days[setOf(sources)] ??= {});
    days[day] = (days[day] ?? 0) + change;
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
