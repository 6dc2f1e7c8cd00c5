import type { Key } from '#server/records/keys.ts';
import type { PackedRows } from './packed-rows.ts';

export interface BatchDocument {
  kind: string;
  key: Key;
  firstSeen: number;
  lastSeen: number;
  /** JSON. */
  body: string;
}

/** Proof that some lines or entries of a file are stored. See `ingest/ledger.ts`. */
export interface Segment {
  key: string;
  checks: Uint32Array;
}

/** All that one transaction writes for one source. */
export interface Batch {
  source: number;
  rows: PackedRows;
  documents: BatchDocument[];
  segment: Segment | null;
  /** Stored elsewhere, but counted and announced with the batch. */
  references: { types: string[]; added: number };
}
