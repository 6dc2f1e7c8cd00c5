import type { Facets } from '#server/store/ingest/facets.ts';
import { packCopies } from '#server/store/sightings/journal/copies.ts';
import type { Period, Segment, SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import { COPIED_SHIFT } from '#server/store/sightings/ledger/taken.ts';

const COPIES_PER_ENTRY = 2000;

/** When a log's line says that it happened, and the fingerprint of that time and its text. */
export interface Dating {
  time: number;
  fingerprint: number;
}

/** The records of a line as a later import read them, perhaps in another time zone. */
export interface LineCopy {
  facets: Facets;
  json: string;
  dating: Dating | null;
}

export function widen(period: Period, time: number): void {
  if (time < period.firstSeen) period.firstSeen = time;
  if (time > period.lastSeen) period.lastSeen = time;
}

/** What one batch does to the lines of a stored segment. */
export class Amendment {
  readonly repeated: Uint32Array;

  private readonly key: string;
  private readonly taken: Uint32Array;
  private dated?: SegmentChange['dated'];
  private readonly copies: Uint8Array[] = [];
  private unpacked: string[] = [];

  constructor({ key, taken }: Segment) {
    this.key = key;
    this.taken = new Uint32Array(taken.length);
    this.repeated = new Uint32Array(taken.length);
  }

  take(index: number, facets: Facets, dating: Dating | null): void {
    this.taken[index] = (this.taken[index] ?? 0) | facets;
    if (!facets || !dating) return;

    const { length } = this.taken;
    this.dated ??= { fingerprints: new Float64Array(length), firstSeen: Infinity, lastSeen: 0 };
    this.dated.fingerprints[index] = dating.fingerprint;
    widen(this.dated, dating.time);
  }

  /** Returns by how many bytes the amendment has grown. Packing makes it shrink. */
  keepCopy(index: number, { facets, json, dating }: LineCopy): number {
    this.take(index, facets << COPIED_SHIFT, dating);
    const copy = `[${index},${facets},${json}]`;
    if (this.unpacked.push(copy) < COPIES_PER_ENTRY) return copy.length;

    const freed = this.unpacked.reduce((sum, { length }) => sum + length, -copy.length);
    return this.pack() - freed;
  }

  toChange(): SegmentChange {
    if (this.unpacked.length > 0) this.pack();
    const { key, taken, dated, repeated, copies } = this;
    return { key, taken, dated, repeated, copies };
  }

  private pack(): number {
    const packed = packCopies(this.unpacked);
    this.copies.push(packed);
    this.unpacked = [];
    return packed.length;
  }
}
