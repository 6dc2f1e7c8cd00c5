import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Engine } from '#server/store/sightings/engine.ts';
import type { SegmentChange } from '#server/store/sightings/ledger/segments.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { addEntry } from './entries.ts';
import { type LogRecord, timeOf } from './log-record.ts';
import { entriesOf, readEntries } from './replay.ts';

// The store holds sums, from which no single line can be told apart. So the first import that
// repeats a log's line keeps a copy of its records, to store if the line's own import is undone.
// The line itself is never kept, since it may hold credentials.

export type Copy = [line: number, facets: number, records: LogRecord[]];

/** Takes the JSON of each copy. */
export function packCopies(copies: string[]): Uint8Array {
  return deflateRawSync(`[${copies.join()}]`, { level: 2 });
}

const unpackCopies = (body: Uint8Array) => JSON.parse(inflateRawSync(body).toString()) as Copy[];

/** They belong to no import, since every later repeat relies on them. */
export async function journalCopies(
  db: SightingsDb,
  source: number,
  { key, copies = [] }: SegmentChange,
): Promise<void> {
  for (const packed of copies) {
    await addEntry(db, { source }, { holds: 'copies', firstKey: key, body: Buffer.from(packed) });
  }
}

/** The copies of a segment's lines, some at a time and the newest first, and when they were made. */
export async function* copiesOf(
  db: SightingsDb,
  source: number,
  key: string,
): AsyncIterable<{ at: number; copies: Copy[] }> {
  const entries = entriesOf(db, source, 'copies').where('firstKey', '=', key);
  for await (const { at, body } of readEntries(entries, 'desc')) {
    yield { at, copies: unpackCopies(body) };
  }
}

/** Takes what a source may no longer hold out of its copies too. */
export async function removeFromCopies(
  engine: Engine,
  removal: { source: number; kinds?: readonly string[]; before?: number },
): Promise<void> {
  const { source, kinds, before = Infinity } = removal;
  // An entry's `firstSeen` is 0 until this has read it once.
  const entries = entriesOf(engine.db, source, 'copies');
  const due = removal.before ? entries.where('firstSeen', '<', before) : entries;

  for await (const { id, at, body: held } of readEntries(due, 'asc')) {
    let firstSeen = Number.MAX_SAFE_INTEGER;
    function stays(record: LogRecord): boolean {
      const time = Math.floor(timeOf(record) ?? at);
      const kind = record[0] === 'event' ? 'contact' : record[1].kind;
      if (time < before && (kinds?.includes(kind) ?? true)) return false;
      firstSeen = Math.min(firstSeen, time);
      return true;
    }

    const kept = unpackCopies(held).map(([line, facets, records]) =>
      JSON.stringify([line, facets, records.filter(stays)]),
    );
    const body = Buffer.from(packCopies(kept));
    await engine.write(async (db) => {
      const entry = db.updateTable('journal').where((row) => row.and({ id, source, at }));
      await entry.set({ body, bytes: body.length, firstSeen }).execute();
      return 0;
    });
  }
}
