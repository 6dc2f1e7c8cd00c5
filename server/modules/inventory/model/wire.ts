import { DAY_MS } from '#contract/time.ts';

export interface Period {
  firstSeen: number;
  lastSeen: number;
}

export interface Timed extends Period {
  recent: boolean;
  current: boolean;
}

export interface InventoryPage<Row> {
  content: Row[];
  totalElements: number;
  totalPages: number;
  number: number;
  size: number;
  numberOfElements: number;
  first: boolean;
  last: boolean;
}

export interface Paging {
  page: number;
  size: number;
}

export const RECENT_MS = 30 * DAY_MS;

export function toPage<Row>(
  content: Row[],
  total: number,
  { page, size }: Paging,
): InventoryPage<Row> {
  const totalPages = Math.ceil(total / size);
  return {
    content,
    totalElements: total,
    totalPages,
    number: page,
    size,
    numberOfElements: content.length,
    first: page === 0,
    last: page >= totalPages - 1,
  };
}

export function timed({ firstSeen, lastSeen }: Period, current: boolean): Timed {
  return { firstSeen, lastSeen, recent: lastSeen > Date.now() - RECENT_MS, current };
}

export function spanOf(periods: readonly Period[]): Period {
  return periods.reduce(
    (span, { firstSeen, lastSeen }) => ({
      firstSeen: Math.min(span.firstSeen, firstSeen),
      lastSeen: Math.max(span.lastSeen, lastSeen),
    }),
    { firstSeen: Infinity, lastSeen: 0 },
  );
}

/** Things seen side by side are all current: those last seen within a day of the latest. */
export function withTimes<Seen extends Period, Fields>(
  seen: readonly Seen[],
  describe: (each: Seen) => Fields,
): (Fields & Timed)[] {
  const latest = spanOf(seen).lastSeen;
  return seen.map((each) => ({
    ...describe(each),
    ...timed(each, each.lastSeen > latest - DAY_MS),
  }));
}

/** The values that a field had in some version of a record. The first version is the current one. */
export function valuesOver<Version extends Period, Value>(
  versions: readonly Version[],
  read: (version: Version) => Value | null | undefined | readonly Value[],
  comparable: (value: Value) => Value = (value) => value,
): ({ value: Value } & Timed)[] {
  const holders = new Map<Value, { value: Value; held: Version[] }>();
  for (const version of versions) {
    for (const value of [read(version) ?? []].flat() as Value[]) {
      const known = holders.get(comparable(value));
      if (known) known.held.push(version);
      else holders.set(comparable(value), { value, held: [version] });
    }
  }
  return [...holders.values()].map(({ value, held }) => ({
    value,
    ...timed(spanOf(held), held[0] === versions[0]),
  }));
}
