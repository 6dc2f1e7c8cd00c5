import { sql } from 'kysely';
import { anyOf } from './engine.ts';
import { addEntry, type Origin } from './journal/entries.ts';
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
  /** The facets that were taken from each line, and above `UNDONE_SHIFT` those that were undone. */
  taken: Uint32Array;
}

export const UNDONE_SHIFT = 12;
const HELD_FACETS = (1 << UNDONE_SHIFT) - 1;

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

function unpackTaken(packed: string, lines: number): Uint32Array {
  const taken = new Uint32Array(lines);
  const runs = JSON.parse(packed) as Run[];
  runs.forEach(([firstLine, facets], run) => taken.fill(facets, firstLine, runs[run + 1]?.[0]));
  return taken;
}

function toSegment(row: SightingsTables['segments']): Segment {
  const checks = new Uint32Array(new Uint8Array(row.checks).buffer);
  const taken = unpackTaken(row.taken, checks.length);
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

/** What one import took from the lines of a segment. */
interface Gain {
  key: string;
  lines: number;
  facets: string;
}

async function takenFrom(db: SightingsDb, source: number, key: string, lines: number) {
  const stored = await db
    .selectFrom('segments')
    .select('taken')
    .where((where) => where.and({ source, key }))
    .executeTakeFirst();
  return unpackTaken(stored?.taken ?? '[]', lines);
}

async function journalGain(
  db: SightingsDb,
  origin: Origin,
  { key, taken }: Segment,
): Promise<void> {
  const before = await takenFrom(db, origin.source, key, taken.length);
  const gained = taken.map((facets, line) => facets & HELD_FACETS & ~(before[line] ?? 0));
  const gain: Gain = { key, lines: taken.length, facets: packTaken(gained) };
  await addEntry(db, origin, { holds: 'lines', body: Buffer.from(JSON.stringify(gain)) });
}

/** The lines stay in the ledger, so that whatever sends them again does not bring them back. */
export async function markUndone(
  db: SightingsDb,
  source: number,
  entry: Uint8Array,
): Promise<void> {
  const { key, lines, facets } = JSON.parse(Buffer.from(entry).toString()) as Gain;
  const gained = unpackTaken(facets, lines);
  const taken = (await takenFrom(db, source, key, lines)).map((held, line) => {
    const undone = gained[line] ?? 0;
    return (held & ~undone) | (undone << UNDONE_SHIFT);
  });
  await db
    .updateTable('segments')
    .set({ taken: packTaken(taken) })
    .where((where) => where.and({ source, key }))
    .execute();
}

/** Stores new segments, and what more was taken from stored ones. Call it inside a write. */
export async function writeSegments(
  db: SightingsDb,
  origin: Origin,
  segments: readonly Segment[],
): Promise<void> {
  const { source, importId } = origin;
  for (const segment of segments) {
    if (importId) await journalGain(db, origin, segment);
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
