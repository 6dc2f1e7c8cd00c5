import type { SelectQueryBuilder } from 'kysely';
import type { Part, State } from '#server/store/sightings/model.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import type { Entry } from './entries.ts';
import { fingerprintsIn, packRecords, unpackRecords, withParts } from './records.ts';

export type EntryQuery = SelectQueryBuilder<SightingsTables, 'journal', object>;

const ENTRIES_PER_READ = 50;

export function entriesOf(db: SightingsDb, source: number, holds: Entry['holds']): EntryQuery {
  return db.selectFrom('journal').where((where) => where.and({ source, holds }));
}

export async function* readEntries(query: EntryQuery, order: 'asc' | 'desc'): AsyncIterable<Entry> {
  for (let rest = query; ;) {
    const entries = await rest.selectAll().orderBy('id', order).limit(ENTRIES_PER_READ).execute();
    yield* entries;
    const last = entries[ENTRIES_PER_READ - 1];
    if (!last) return;
    rest = query.where('id', order === 'asc' ? '>' : '<', last.id);
  }
}

export interface Replay {
  entries: EntryQuery;
  fingerprints: Set<bigint>;
  keeps(entry: Entry, part: Part): boolean;
  /** Changes the state that the first of the entries found. */
  mendFirst?(fingerprint: bigint, state: State): State | null;
}

/**
 * Works out the state of some rows from the first state that these entries found and the parts
 * that are kept. It rewrites the entries to match, so that any of them can be undone in its turn.
 */
export async function replay(
  db: SightingsDb,
  { entries, fingerprints, keeps, mendFirst = (_, state) => state }: Replay,
): Promise<Map<bigint, State | null>> {
  const states = new Map<bigint, State | null>();

  for await (const entry of readEntries(entries, 'asc')) {
    const held = fingerprintsIn(entry.body, entry.records);
    if (!held.some((fingerprint) => fingerprints.has(fingerprint))) continue;

    const records = unpackRecords(entry.body, entry.records);
    for (const record of records.filter(({ fingerprint }) => fingerprints.has(fingerprint))) {
      const { fingerprint, before } = record;
      const reached = states.get(fingerprint);
      // An entry that found nothing keeps to that: retention may have deleted the row before it.
      if (before) record.before = reached === undefined ? mendFirst(fingerprint, before) : reached;
      record.parts = record.parts.filter((part) => keeps(entry, part));
      states.set(fingerprint, withParts(record.before, record));
    }

    const kept = records.filter(({ parts }) => parts.length > 0);
    if (kept.length === 0) {
      await db.deleteFrom('journal').where('id', '=', entry.id).execute();
      continue;
    }
    const body = packRecords(kept);
    await db
      .updateTable('journal')
      .set({ body, bytes: body.length, records: kept.length })
      .where('id', '=', entry.id)
      .execute();
  }
  return states;
}
