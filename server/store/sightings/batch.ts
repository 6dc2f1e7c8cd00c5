import type { Key } from '#server/records/keys.ts';
import type { Run } from '#server/store/events/block-builder.ts';
import type { Origin } from './journal/entries.ts';
import type { SegmentChange } from './ledger/segments.ts';
import type { Part } from './model.ts';
import type { PackedRows } from './packed-rows.ts';

export interface BatchDocument {
  kind: string;
  key: Key;
  /** When the batch saw it, a part for each day. */
  parts: Part[];
  /** JSON. */
  body: string;
  hash: string;
}

/** All that one transaction writes for one source. */
export interface Batch extends Origin {
  rows: PackedRows;
  documents: BatchDocument[];
  events: Run[];
  segments: SegmentChange[];
  /** Stored elsewhere, but counted and announced with the batch. */
  references: { types: string[]; added: number };
}
