import { crc32 } from 'node:zlib';
import { DAY_MS, MINUTE_MS } from '#contract/time.ts';
import type {
  DatedKey,
  Period,
  Segment,
  SegmentReader,
} from '#server/store/sightings/ledger/segments.ts';
import type { Dating } from './amendment.ts';
import type { StoredLine } from './position.ts';

/** A line is compared with the segments that reach into its window. */
const WINDOW_MS = 10 * MINUTE_MS;
/** About 50 MB. A log in order of time never needs more than those of one window. */
const MOST_LINES_LOADED = 2_000_000;
/** The largest prime of 16 bits, so that whole seconds and minutes use all of them. */
const PRIME = 65_521;

/** 48 bits that are never all 0. Segments on disk depend on it, so it must never change. */
export function datingOf(text: string, time: number): Dating {
  const fingerprint = crc32(text) * 2 ** 16 + ((time + text.length * 251) % PRIME) + 1;
  return { time, fingerprint };
}

/** A hash table of the lines of one segment. Its links count lines from 1, so that 0 ends a chain. */
class LineTable {
  private readonly first: Uint32Array;
  private readonly next: Uint32Array;

  constructor(
    readonly segment: Segment,
    readonly period: Period,
  ) {
    const { fingerprints } = segment;
    this.first = new Uint32Array(2 ** Math.ceil(Math.log2(fingerprints.length + 1)));
    this.next = new Uint32Array(fingerprints.length + 1);
    for (let line = fingerprints.length; line > 0; line--) {
      const fingerprint = fingerprints[line - 1];
      if (!fingerprint) continue;
      const slot = this.slotOf(fingerprint);
      this.next[line] = this.first[slot] ?? 0;
      this.first[slot] = line;
    }
  }

  /** Takes the first line with this fingerprint out of the table. */
  remove(fingerprint: number): StoredLine | undefined {
    const { first, next, segment } = this;
    const slot = this.slotOf(fingerprint);
    for (let before = 0, line = first[slot]; line; before = line, line = next[line]) {
      if (segment.fingerprints[line - 1] !== fingerprint) continue;
      if (before) next[before] = next[line] ?? 0;
      else first[slot] = next[line] ?? 0;
      return { segment, index: line - 1 };
    }
    return undefined;
  }

  private slotOf(fingerprint: number): number {
    return ((fingerprint / 2 ** 16) ^ fingerprint) & (this.first.length - 1);
  }
}

/**
 * Finds a source's lines by time and text, for one import. It reads a segment only when a line
 * falls within the times of its lines, so a log that is newer than all others reads none.
 */
export class TimeIndex {
  private readonly days = new Map<number, DatedKey[]>();
  private readonly loaded = new Map<string, LineTable>();
  private readonly dropped = new Set<string>();
  private readonly ignored = new Set<string>();
  private readonly used = new Map<string, Uint8Array>();
  private linesLoaded = 0;
  private window = -1;
  private near: LineTable[] = [];

  private constructor(
    private readonly segments: SegmentReader,
    private readonly source: number,
    private readonly latest: number,
  ) {}

  static async open(segments: SegmentReader, source: number): Promise<TimeIndex> {
    return new TimeIndex(segments, source, await segments.lastDated(source));
  }

  /** Whether `take` must wait for `load` first. Most lines need not, and waiting is slow. */
  lacks({ time }: Dating): boolean {
    return time <= this.latest && Math.floor(time / WINDOW_MS) !== this.window;
  }

  async load({ time }: Dating): Promise<void> {
    this.window = Math.floor(time / WINDOW_MS);
    const start = this.window * WINDOW_MS;
    this.near = [];
    for (const dated of await this.keysOfDay(Math.floor(time / DAY_MS))) {
      const isNear = dated.firstSeen < start + WINDOW_MS && dated.lastSeen >= start;
      if (!isNear || this.ignored.has(dated.key)) continue;
      const table = this.loaded.get(dated.key) ?? (await this.read(dated));
      if (table) this.near.push(table);
    }
    if (this.linesLoaded > MOST_LINES_LOADED) this.dropDistant();
  }

  /** A stored line with this time and text that the file has not repeated yet. */
  take({ time, fingerprint }: Dating): StoredLine | undefined {
    for (const table of this.near) {
      if (time < table.period.firstSeen || time > table.period.lastSeen) continue;
      for (let line; (line = table.remove(fingerprint));) if (this.use(line)) return line;
    }
    return undefined;
  }

  isUsed({ segment, index }: StoredLine): boolean {
    return this.used.get(segment.key)?.[index] === 1;
  }

  /** Notes that the file repeats a stored line. False if it has done so before. */
  use({ segment, index }: StoredLine): boolean {
    let used = this.used.get(segment.key);
    if (!used) this.used.set(segment.key, (used = new Uint8Array(segment.taken.length)));
    const isFree = used[index] === 0;
    used[index] = 1;
    return isFree;
  }

  /** Leaves out a segment that this import writes. */
  ignore(key: string): void {
    this.ignored.add(key);
  }

  private async keysOfDay(day: number): Promise<DatedKey[]> {
    const period = { firstSeen: day * DAY_MS, lastSeen: (day + 1) * DAY_MS - 1 };
    const keys = this.days.get(day) ?? (await this.segments.datedWithin(this.source, period));
    this.days.set(day, keys);
    return keys;
  }

  private async read(dated: DatedKey): Promise<LineTable | undefined> {
    const [segment] = await this.segments.withKeys(this.source, [dated.key]);
    if (!segment) return undefined;
    const table = new LineTable(segment, dated);
    this.loaded.set(dated.key, table);
    this.linesLoaded += segment.taken.length;
    return table;
  }

  /** A segment is dropped only once, or a file in no order of time would read it for each line. */
  private dropDistant(): void {
    for (const [key, table] of this.loaded) {
      if (this.dropped.has(key) || this.near.includes(table)) continue;
      this.loaded.delete(key);
      this.dropped.add(key);
      this.linesLoaded -= table.segment.taken.length;
    }
  }
}
