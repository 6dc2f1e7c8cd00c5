import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Segment } from '#server/store/sightings/batch.ts';

type FindSegment = (key: string) => Promise<Uint32Array | null>;

/**
 * Remembers which lines of which files a source holds, at four bytes a line.
 *
 * Each line gets a checksum of itself and of all the lines before it, and each batch commits its
 * checksums as a segment, filed under its first line. A file is known for as long as it follows
 * stored segments and new from the line where it leaves them. That one rule covers the same file
 * again, a log that grew, an earlier copy of it, and an import that was cut off.
 */
export class Ledger {
  private position = 0;
  private checksum = 0;
  private followed: Uint32Array = new Uint32Array();
  private followedAt = 0;
  private newKey: string | null = null;
  private newChecks: number[] = [];

  /** True until the file has left what is stored. */
  mayBeKnown = true;

  constructor(private readonly findSegment: FindSegment) {}

  /** Passes over the next line if it is stored. */
  async passIfKnown(line: string): Promise<boolean> {
    const checksum = crc32(line, this.checksum);
    if (this.followed[this.followedAt] !== checksum) {
      const segment = await this.findSegment(this.keyAt(line));
      this.mayBeKnown = segment !== null;
      if (!segment) return false;
      this.followed = segment;
      this.followedAt = 0;
    }
    this.followedAt++;
    this.position++;
    this.checksum = checksum;
    return true;
  }

  addNew(line: string): void {
    this.newKey ??= this.keyAt(line);
    this.checksum = crc32(line, this.checksum);
    this.newChecks.push(this.checksum);
    this.position++;
  }

  get newLines(): number {
    return this.newChecks.length;
  }

  /** The new lines since the last call, to be committed with their batch. */
  takeSegment(): Segment | null {
    if (this.newKey === null) return null;
    const segment = { key: this.newKey, checks: Uint32Array.from(this.newChecks) };
    this.newKey = null;
    this.newChecks = [];
    return segment;
  }

  private keyAt(line: string): string {
    const digest = createHash('sha256').update(line).digest('base64url');
    return `${this.position}:${this.checksum}:${digest}`;
  }
}
