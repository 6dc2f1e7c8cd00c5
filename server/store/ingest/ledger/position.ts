import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Period, Segment } from '#server/store/sightings/ledger/segments.ts';

/** How many characters of a line's last column a cut is looked for in. */
const LONGEST_CUT = 500;

/** The stored segments of one source. */
export interface StoredSegments {
  withKeys(keys: string[]): Promise<Segment[]>;
  keysWithin(period: Period): Promise<string[]>;
}

export interface StoredLine {
  segment: Segment;
  index: number;
}

/** The line number and the running checksum that come before a line of a segment. */
export function stateBefore({ segment, index }: StoredLine): { line: number; checksum: number } {
  const [line = 0, checksum = 0] = segment.key.split(':', 2).map(Number);
  return { line: line + index, checksum: segment.checks[index - 1] ?? checksum };
}

/** What a reader would have seen of a line while its writer was near the end of it. */
function cutsOf(line: string): string[] {
  const length = Math.min(line.length - 1, LONGEST_CUT);
  return Array.from({ length }, (_, missing) => line.slice(0, -missing - 1));
}

/**
 * A position in a file, between two lines. Each line has a checksum of itself and all the lines
 * before it, and a segment's key names the position and content of its first line.
 */
export class LedgerPosition {
  private line = 0;
  private checksum = 0;

  /** `expected` is the stored line that should come next. Without it, this is a file's start. */
  constructor(
    private readonly stored: StoredSegments,
    private readonly hasColumns: boolean,
    private expected?: StoredLine,
  ) {
    if (expected) ({ line: this.line, checksum: this.checksum } = stateBefore(expected));
  }

  /** Moves past the next line if it is stored, and returns where. */
  async passStored(text: string): Promise<StoredLine | undefined> {
    const found =
      this.asExpected([text]) ??
      (await this.startingSegment([text])) ??
      (await this.storedCutShort(text));
    if (!found) return undefined;
    this.expected = { segment: found.segment, index: found.index + 1 };
    this.checksum = found.segment.checks[found.index] ?? 0;
    this.line++;
    return found;
  }

  /** Moves past a line that is not stored, and returns its checksum. */
  passNew(text: string): number {
    this.line++;
    return (this.checksum = crc32(text, this.checksum));
  }

  /** The key of a segment that starts here, with this line. */
  keyFor(text: string): string {
    const digest = createHash('sha256').update(text).digest('base64url');
    return `${this.line}:${this.checksum}:${digest}`;
  }

  private asExpected(texts: string[]): StoredLine | undefined {
    const check = this.expected?.segment.checks[this.expected.index];
    return texts.some((text) => crc32(text, this.checksum) === check) ? this.expected : undefined;
  }

  private async startingSegment(texts: string[]): Promise<StoredLine | undefined> {
    const [segment] = await this.stored.withKeys(texts.map((text) => this.keyFor(text)));
    return segment && { segment, index: 0 };
  }

  /** A row cut inside its last column still reads, so an earlier import may hold it cut short. */
  private async storedCutShort(text: string): Promise<StoredLine | undefined> {
    if (!this.hasColumns) return undefined;
    const cuts = cutsOf(text);
    const found = this.asExpected(cuts) ?? (await this.startingSegment(cuts));
    // A row that was cut in an earlier column was rejected, and its whole form is new.
    return found?.segment.taken[found.index] ? found : undefined;
  }
}
