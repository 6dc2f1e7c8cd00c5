import type { Generated, Kysely } from 'kysely';
import type { Bit } from '#server/platform/db/sql.ts';
import type { Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import type { BlockRow } from '#server/store/events/model.ts';
import type { TermFamily } from './keywords.ts';
import type { Row, Side } from './model.ts';

export interface SourceTotals {
  source: number;
  records: number;
  firstSeen: number | null;
  lastSeen: number | null;
  updatedAt: number;
}

export interface SightingsTables {
  sightings: Row & { busySubject: Bit; busyValue: Bit };
  rollups: { side: Side; key: Key; kind: Kind; tally: string };
  documents: {
    kind: string;
    key: Key;
    source: number;
    hash: string;
    firstSeen: number;
    lastSeen: number;
    body: string;
  };
  eventBlocks: BlockRow;
  terms: { family: TermFamily; key: Key };
  /** One row. It numbers the change log's entries, so that their order is that of their commits. */
  writer: { lastNews: number };
  segments: {
    source: number;
    key: string;
    checks: Uint8Array;
    taken: string;
    firstSeen: number;
    lastSeen: number;
    fingerprints: Uint8Array | null;
    /** The period of the lines that have a fingerprint, or 0. */
    firstDated: number;
    lastDated: number;
  };
  /** The change log. */
  news: { id: number; source: number; facts: Uint8Array; rest: string };
  sourceTotals: SourceTotals & {
    /** The reference records that undoing has taken out of `records`. */
    undone: Generated<number>;
    /** How many writes have taken rows away since the last revision. See `revise.ts`. */
    unrevised: Generated<number>;
  };
  /** See `journal/entries.ts`. */
  journal: {
    id: number;
    source: number;
    importId: number | null;
    holds: 'sightings' | 'documents' | 'lines' | 'repeats' | 'copies';
    at: number;
    /** These four bound the times and the subjects of its records. */
    firstSeen: number;
    lastSeen: number;
    firstKey: string;
    lastKey: string;
    records: number;
    bytes: number;
    body: Uint8Array;
  };
}

export type SightingsDb = Kysely<SightingsTables>;
