import type { Key } from '#server/records/keys.ts';
import type { Run } from '#server/store/events/block-builder.ts';
import type { PackedRows } from './packed-rows.ts';
import type { Segment } from './segments.ts';

export interface BatchDocument {
  kind: string;
  key: Key;
  firstSeen: number;
  lastSeen: number;
  /** JSON. */
  body: string;
}

/** All that one transaction writes for one source. */
export interface Batch {
  source: number;
  rows: PackedRows;
  documents: BatchDocument[];
  events: Run[];
  /** The recorded import that brought it, if any. */
  importId?: number | null;
  segments: Segment[];
  /** Stored elsewhere, but counted and announced with the batch. */
  references: { types: string[]; added: number };
}
