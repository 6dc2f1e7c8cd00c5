import { anyOf } from '#server/store/sightings/engine.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { unpackTaken } from './taken.ts';

export interface Period {
  firstSeen: number;
  lastSeen: number;
}

/** Consecutive lines of a file that a source holds. Each array has an item for each line. */
export interface Segment {
  key: string;
  /** See `ingest/ledger/position.ts`. */
  checks: Uint32Array;
  /** See `taken.ts`. */
  taken: Uint32Array;
  /** See `ingest/ledger/time-index.ts`. A line without a time has 0, and so have all but a log's. */
  fingerprints: Float64Array;
}

/** A segment's key, and the period of its lines that have a fingerprint. */
export type DatedKey = Period & { key: string };

/** What a batch adds to a segment. */
export interface SegmentChange extends Pick<Segment, 'key' | 'taken'> {
  /** For a new segment, with the period of its records. */
  created?: Period & Pick<Segment, 'checks'>;
  dated?: Period & Pick<Segment, 'fingerprints'>;
  /** The facets of each line that an earlier import took, and this one has supplied too. */
  repeated?: Uint32Array;
  /** See `journal/copies.ts`. */
  copies?: Uint8Array[];
}

/** How an import reads the ledger of a source. */
export interface SegmentReader {
  withKeys(source: number, keys: string[]): Promise<Segment[]>;
  /** The keys of the segments whose records overlap this period, newest first. */
  keysWithin(source: number, period: Period): Promise<string[]>;
  datedWithin(source: number, period: Period): Promise<DatedKey[]>;
  /** The time of the newest line that has a fingerprint, or 0. */
  lastDated(source: number): Promise<number>;
}

const FINGERPRINT_BYTES = 6;

/** Writes fingerprints over those that a segment has. A 0 leaves one as it is. */
export function packFingerprints(fingerprints: Float64Array, held?: Uint8Array | null): Buffer {
  const packed = held ? Buffer.from(held) : Buffer.alloc(fingerprints.length * FINGERPRINT_BYTES);
  fingerprints.forEach((fingerprint, line) => {
    if (fingerprint) packed.writeUIntLE(fingerprint, line * FINGERPRINT_BYTES, FINGERPRINT_BYTES);
  });
  return packed;
}

function toSegment(row: SightingsTables['segments']): Segment {
  const checks = new Uint32Array(new Uint8Array(row.checks).buffer);
  const fingerprints = new Float64Array(checks.length);
  const packed = Buffer.from(row.fingerprints ?? []);
  for (let at = 0; at < packed.length; at += FINGERPRINT_BYTES) {
    fingerprints[at / FINGERPRINT_BYTES] = packed.readUIntLE(at, FINGERPRINT_BYTES);
  }
  return { key: row.key, checks, taken: unpackTaken(row.taken, checks.length), fingerprints };
}

/** `patiently` is the engine's, since an import waits for a store that is away. */
export function segmentReader(
  db: SightingsDb,
  patiently: <Result>(read: () => Promise<Result>) => Promise<Result>,
): SegmentReader {
  const ofSource = (source: number) => db.selectFrom('segments').where('source', '=', source);
  return {
    async withKeys(source, keys) {
      const query = ofSource(source)
        .selectAll()
        .where(anyOf(db, 'key', keys));
      return (await patiently(() => query.execute())).map(toSegment);
    },
    async keysWithin(source, { firstSeen, lastSeen }) {
      const query = ofSource(source)
        .select('key')
        .where('lastSeen', '>=', firstSeen)
        .where('firstSeen', '<=', lastSeen)
        .orderBy('lastSeen', 'desc');
      return (await patiently(() => query.execute())).map(({ key }) => key);
    },
    datedWithin(source, { firstSeen, lastSeen }) {
      const query = ofSource(source)
        .select(['key', 'firstDated as firstSeen', 'lastDated as lastSeen'])
        .where('lastDated', '>=', Math.max(firstSeen, 1))
        .where('firstDated', '<=', lastSeen)
        .orderBy('lastDated');
      return patiently(() => query.execute());
    },
    async lastDated(source) {
      const query = ofSource(source).select('lastDated').orderBy('lastDated', 'desc').limit(1);
      return (await patiently(() => query.executeTakeFirst()))?.lastDated ?? 0;
    },
  };
}
