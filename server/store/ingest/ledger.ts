import { type Period, type Segment, UNDONE_SHIFT } from '#server/store/sightings/segments.ts';
import type { Facets } from './facets.ts';
import type { LedgerPosition, StoredLine } from './ledger-position.ts';

/**
 * Records which lines of a file a source holds, and which facets were taken from each.
 *
 * An import skips the leading lines whose checksums are stored, and treats every line after them
 * as new. That covers the same file again, a log that grew, an earlier copy of it, an overlapping
 * excerpt and an import that was cut off. Each batch commits its lines as a segment.
 */
export class Ledger {
  private amended = new Set<Segment>();
  private added: { key: string; checks: number[]; taken: Facets[] } | null = null;

  /** True until the first line that is not stored. */
  mayBeKnown = true;
  /** How many lines the next batch accounts for. */
  pendingLines = 0;

  /** `torn` is the end of a line, which an excerpt cut by bytes begins with. It is left out. */
  constructor(
    private readonly position: LedgerPosition,
    private torn?: string,
  ) {}

  /** Passes over the next line if it is stored. */
  async find(line: string): Promise<StoredLine | undefined> {
    if (line === this.torn) return undefined;
    const stored = await this.position.passStored(line);
    this.mayBeKnown = stored !== undefined;
    return stored;
  }

  /** Notes that more was taken from a stored line. */
  amend({ segment, index }: StoredLine, facets: Facets): void {
    segment.taken[index] = ((segment.taken[index] ?? 0) | facets) & ~(facets << UNDONE_SHIFT);
    this.amended.add(segment);
    this.pendingLines++;
  }

  add(line: string, facets: Facets): void {
    if (line === this.torn) {
      this.torn = undefined;
      return;
    }
    this.added ??= { key: this.position.keyFor(line), checks: [], taken: [] };
    this.added.checks.push(this.position.passNew(line));
    this.added.taken.push(facets);
    this.pendingLines++;
  }

  /** The segments that are new or amended since the last call, to commit with their batch. */
  takeSegments(period: Period): Segment[] {
    const segments = [...this.amended].map((segment) => ({ ...segment, ...period }));
    if (this.added) {
      const { key, checks, taken } = this.added;
      segments.push({
        key,
        checks: Uint32Array.from(checks),
        taken: Uint32Array.from(taken),
        ...period,
      });
    }
    this.amended = new Set();
    this.added = null;
    this.pendingLines = 0;
    return segments;
  }
}
