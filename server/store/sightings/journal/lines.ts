import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import {
  HELD_FACETS,
  packTaken,
  UNDONE_SHIFT,
  unpackTaken,
} from '#server/store/sightings/ledger/taken.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { addEntry, type Origin } from './entries.ts';
import { entriesOf, readEntries } from './replay.ts';

/** Some facets of each line of a segment, as the journal holds them. */
interface PackedLines {
  key: string;
  lines: number;
  facets: string;
}

/** Undone facets of a segment's lines, which an import that still stands has supplied too. */
export interface UndoneRepeat {
  importId?: number;
  key: string;
  facets: Uint32Array;
}

function packLines(key: string, facets: Uint32Array): PackedLines {
  return { key, lines: facets.length, facets: packTaken(facets) };
}

async function takenFrom(db: SightingsDb, source: number, { key, lines }: PackedLines) {
  const stored = await db
    .selectFrom('segments')
    .select('taken')
    .where((where) => where.and({ source, key }))
    .executeTakeFirst();
  return unpackTaken(stored?.taken ?? '[]', lines);
}

/** Notes what an import took from the lines of a segment. */
export function journalGain(
  db: SightingsDb,
  origin: Origin,
  key: string,
  gained: Uint32Array,
): Promise<void> {
  const body = Buffer.from(JSON.stringify(packLines(key, gained)));
  return addEntry(db, origin, { holds: 'lines', body });
}

/** Notes which lines of other imports a batch has repeated. */
export async function journalRepeats(
  db: SightingsDb,
  origin: Origin,
  changes: readonly SegmentChange[],
): Promise<void> {
  const repeats = changes.flatMap(({ key, repeated }) =>
    repeated?.some(Boolean) ? packLines(key, repeated) : [],
  );
  if (repeats.length === 0) return;
  await addEntry(db, origin, { holds: 'repeats', body: deflateRawSync(JSON.stringify(repeats)) });
}

/** The lines stay in the ledger, so that whatever sends them again does not bring them back. */
export async function undoLines(db: SightingsDb, source: number, imports: number[]): Promise<void> {
  const gains = entriesOf(db, source, 'lines').where('importId', 'in', imports);
  for await (const entry of readEntries(gains, 'asc')) {
    const gain = JSON.parse(Buffer.from(entry.body).toString()) as PackedLines;
    const gained = unpackTaken(gain.facets, gain.lines);
    const taken = (await takenFrom(db, source, gain)).map((held, line) => {
      const undone = gained[line] ?? 0;
      return (held & ~undone) | (undone << UNDONE_SHIFT);
    });
    await db
      .updateTable('segments')
      .set({ taken: packTaken(taken) })
      .where((where) => where.and({ source, key: gain.key }))
      .execute();
  }

  await db
    .deleteFrom('journal')
    .where('source', '=', source)
    .where('holds', 'in', ['lines', 'repeats'])
    .where('importId', 'in', imports)
    .execute();
}

/** Gives each undone facet of a line once, to the first import that repeated it. */
export async function* undoneRepeats(db: SightingsDb, source: number): AsyncIterable<UndoneRepeat> {
  const undoneByKey = new Map<string, Uint32Array | null>();

  for await (const { importId, body } of readEntries(entriesOf(db, source, 'repeats'), 'asc')) {
    for (const repeat of JSON.parse(inflateRawSync(body).toString()) as PackedLines[]) {
      const { key } = repeat;
      const undone = undoneByKey.has(key)
        ? undoneByKey.get(key)
        : (await takenFrom(db, source, repeat)).map((all) => (all >>> UNDONE_SHIFT) & HELD_FACETS);
      if (!undone) continue;

      const repeated = unpackTaken(repeat.facets, repeat.lines);
      const facets = undone.map((each, line) => each & (repeated[line] ?? 0));
      const left = undone.map((each, line) => each & ~(repeated[line] ?? 0));
      undoneByKey.set(key, left.some(Boolean) ? left : null);
      if (facets.some(Boolean)) yield { importId: importId ?? undefined, key, facets };
    }
  }
}
