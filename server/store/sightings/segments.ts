import { sql } from 'kysely';
import { anyOf } from './engine.ts';
import type { SightingsDb, SightingsTables } from './schema.ts';

export interface Period {
  firstSeen: number;
  lastSeen: number;
}

/** Consecutive lines of a file that a source holds, and the period of their records. */
export interface Segment extends Period {
  key: string;
  /** A checksum for each line. See `ingest/ledger-position.ts`. */
  checks: Uint32Array;
  /** The facets that were taken from each line. */
  taken: Uint32Array;
}

/** How an import reads the ledger of a source. */
export interface SegmentReader {
  withKeys(source: number, keys: string[]): Promise<Segment[]>;
  /** The keys of the segments whose period overlaps this one, newest first. */
  keysWithin(source: number, period: Period): Promise<string[]>;
}

/** Neighbouring lines mostly have the same facets, so only each change is stored. */
type Run = [firstLine: number, facets: number];

function packTaken(taken: Uint32Array): string {
  const runs: Run[] = [];
  taken.forEach((facets, line) => {
    if (facets !== taken[line - 1]) runs.push([line, facets]);
  });
  return JSON.stringify(runs);
}

function toSegment(row: SightingsTables['segments']): Segment {
  const checks = new Uint32Array(new Uint8Array(row.checks).buffer);
  const taken = new Uint32Array(checks.length);
  const runs = JSON.parse(row.taken) as Run[];
  runs.forEach(([firstLine, facets], run) => taken.fill(facets, firstLine, runs[run + 1]?.[0]));
  return { key: row.key, firstSeen: row.firstSeen, lastSeen: row.lastSeen, checks, taken };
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
  };
}

/** Stores new segments, and what more was taken from stored ones. Call it inside a write. */
export async function writeSegments(
  db: SightingsDb,
  source: number,
  segments: readonly Segment[],
): Promise<void> {
  for (const segment of segments) {
    const taken = packTaken(segment.taken);
    await db
      .insertInto('segments')
      .values({ ...segment, source, taken, checks: Buffer.from(segment.checks.buffer) })
      .onConflict((same) =>
        same.columns(['source', 'key']).doUpdateSet({
          taken,
          firstSeen: sql`least(segments."firstSeen", excluded."firstSeen")`,
          lastSeen: sql`greatest(segments."lastSeen", excluded."lastSeen")`,
        }),
      )
      .execute();
  }
}
