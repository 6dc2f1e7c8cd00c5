import type { Key } from './keys.ts';
import type { Kind, Row } from './model.ts';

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

/** All that one transaction writes for one source. It is packed, to cross threads cheaply. */
export interface Batch {
  source: number;
  /** Sorted, each a `factId`, a NUL and the month. */
  rowIds: string[];
  /** First seen, last seen, count and days, for each row in turn. */
  rowNumbers: Float64Array;
  documents: BatchDocument[];
  segment: Segment | null;
  /** Stored elsewhere, but counted and announced with the batch. */
  references: { types: string[]; added: number };
}

export const NUMBERS_PER_ROW = 4;

export function rowAt({ source, rowIds, rowNumbers }: Batch, index: number): Row {
  const [subject, kind, attribute = '', value, month] = (rowIds[index] ?? '').split('\0');
  const start = index * NUMBERS_PER_ROW;
  return {
    subject: subject as Key,
    kind: kind as Kind,
    attribute,
    value: value as Key,
    source,
    month: Number(month),
    firstSeen: rowNumbers[start] ?? 0,
    lastSeen: rowNumbers[start + 1] ?? 0,
    count: rowNumbers[start + 2] ?? 0,
    days: rowNumbers[start + 3] ?? 0,
  };
}
