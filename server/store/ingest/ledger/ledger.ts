import type { Facets } from '#server/store/ingest/facets.ts';
import type { Period, SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import { HELD_FACETS, IS_REPEAT } from '#server/store/sightings/ledger/taken.ts';
import { Amendment, type Dating, type LineCopy, widen } from './amendment.ts';
import type { LedgerPosition, StoredLine } from './position.ts';
import type { TimeIndex } from './time-index.ts';

const MOST_COPY_BYTES = 24_000_000;
/** A later post loads every segment that reaches into its time, so none should be large. */
const MOST_SEGMENT_LINES = 120_000;

/** Stands for a line that the source holds somewhere, and that has nothing more to give. */
const SPENT: StoredLine = {
  segment: {
    key: '',
    checks: new Uint32Array(1),
    taken: Uint32Array.of(HELD_FACETS),
    fingerprints: new Float64Array(1),
  },
  index: 0,
};

interface NewLines {
  key: string;
  checks: number[];
  taken: Facets[];
  fingerprints: number[];
  dated: Period;
}

/**
 * Records which lines of a file a source holds, and which facets were taken from each.
 *
 * The leading lines of a file are found by their place: their running checksums are stored. That
 * covers the same file again, a log that grew, an excerpt and an import that was cut off. A log's
 * other lines are found by their time and text. Each batch commits its lines as segments.
 */
export class Ledger {
  private amendments = new Map<string, Amendment>();
  private added: NewLines | null = null;
  private readonly closed: (Omit<SegmentChange, 'created'> & { checks: Uint32Array })[] = [];
  private copyBytes = 0;

  /** True until the first line that is not stored in its place. */
  isInPlace = true;
  /** How many lines the next batch accounts for. */
  pendingLines = 0;

  /** `torn` is the end of a line, which an excerpt cut by bytes begins with. It is left out. */
  constructor(
    private readonly position: LedgerPosition,
    readonly byTime?: TimeIndex,
    private torn?: string,
  ) {}

  get isFull(): boolean {
    return this.copyBytes >= MOST_COPY_BYTES;
  }

  /** Passes over the next line if it is stored in this place. */
  async findInPlace(line: string): Promise<StoredLine | undefined> {
    if (line === this.torn) return undefined;
    const stored = await this.position.passStored(line);
    this.isInPlace = stored !== undefined;
    return stored;
  }

  /** The stored line that a line repeats. Each stands for one only, so equal lines of a file all count. */
  match(placed: StoredLine | undefined, dating: Dating | null): StoredLine | undefined {
    const { byTime } = this;
    if (!byTime) return placed;
    if (!placed) return dating ? byTime.take(dating) : undefined;

    const { segment, index } = placed;
    const isFree = !((segment.taken[index] ?? 0) & IS_REPEAT) && byTime.use(placed);
    if (isFree && segment.fingerprints[index]) return placed;
    // A line that gave nothing here may have been taken from another file since.
    return (dating && byTime.take(dating)) ?? (isFree ? placed : SPENT);
  }

  /** Notes that more was taken from a stored line. */
  amend(line: StoredLine, facets: Facets, dating: Dating | null): void {
    this.amendmentOf(line).take(line.index, facets, dating);
  }

  /** Notes that this import has supplied a stored line too, and the copy of its records, if any. */
  repeat(line: StoredLine, facets: Facets, copy?: LineCopy): void {
    const amendment = this.amendmentOf(line);
    amendment.repeated[line.index] = facets;
    if (copy) this.copyBytes += amendment.keepCopy(line.index, copy);
  }

  add(line: string, facets: Facets, dating: Dating | null): void {
    if (line === this.torn) {
      this.torn = undefined;
      return;
    }
    const added = (this.added ??= this.startSegment(line));
    added.checks.push(this.position.passNew(line));
    added.taken.push(facets);
    added.fingerprints.push(facets && dating ? dating.fingerprint : 0);
    if (facets && dating) widen(added.dated, dating.time);
    if (added.checks.length === MOST_SEGMENT_LINES) this.closeSegment();
    this.pendingLines++;
  }

  /** What has changed since the last call, to commit with its batch. */
  takeChanges(period: Period): SegmentChange[] {
    const changes = [...this.amendments.values()].map((amendment) => amendment.toChange());
    this.closeSegment();
    for (const { checks, ...change } of this.closed.splice(0)) {
      changes.push({ ...change, created: { checks, ...period } });
    }
    this.amendments = new Map();
    this.pendingLines = this.copyBytes = 0;
    return changes;
  }

  private startSegment(line: string): NewLines {
    const key = this.position.keyFor(line);
    this.byTime?.ignore(key);
    const dated = { firstSeen: Infinity, lastSeen: 0 };
    return { key, checks: [], taken: [], fingerprints: [], dated };
  }

  private closeSegment(): void {
    if (!this.added) return;
    const { key, checks, taken, fingerprints, dated } = this.added;
    this.closed.push({
      key,
      checks: Uint32Array.from(checks),
      taken: Uint32Array.from(taken),
      dated: { fingerprints: Float64Array.from(fingerprints), ...dated },
    });
    this.added = null;
  }

  private amendmentOf({ segment }: StoredLine): Amendment {
    const amendment = this.amendments.get(segment.key) ?? new Amendment(segment);
    this.amendments.set(segment.key, amendment);
    this.pendingLines++;
    return amendment;
  }
}
