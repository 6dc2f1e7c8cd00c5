import { sql } from 'kysely';
import type { Fact } from '#server/records/fact.ts';
import { type ArrivingRow, SPAN } from '#server/store/sightings/model.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { fingerprintOf, type JournalRecord, packRecords } from './records.ts';

// The journal says what each write brought and what it found, so that it can be taken out again.
// An entry holds up to a thousand records, packed.

export type Entry = SightingsTables['journal'];

export interface Origin {
  source: number;
  /** The listed import that a write belongs to. A feed's, a folder's or a provider's has none. */
  importId?: number;
}

/** What an entry costs, and whose it is. */
export interface JournalUse {
  importId: number | null;
  at: number;
  bytes: number;
}

export function fingerprintOfRow(row: Fact & { month: number }): bigint {
  return fingerprintOf([row.subject, row.kind, row.attribute, row.value], row.month);
}

export function fingerprintOfDocument(document: Record<'kind' | 'key' | 'hash', string>): bigint {
  return fingerprintOf([document.kind, document.key, document.hash], 0);
}

export async function addEntry(
  db: SightingsDb,
  { source, importId }: Origin,
  entry: Pick<Entry, 'holds' | 'body'> & Partial<Entry>,
): Promise<void> {
  const blank = { records: 0, firstSeen: 0, lastSeen: 0, firstKey: '', lastKey: '' };
  const id = sql<number>`(select coalesce(max(id), 0) + 1 from journal)`;
  await db
    .insertInto('journal')
    .values({ ...blank, ...entry, id, source, importId, at: Date.now(), bytes: entry.body.length })
    .execute();
}

/** Call it inside the write. `keys` bound the subjects of rows, for finding them again. */
export function journalRecords(
  db: SightingsDb,
  origin: Origin,
  holds: 'sightings' | 'documents',
  records: JournalRecord[],
  keys?: Pick<Entry, 'firstKey' | 'lastKey'>,
): Promise<void> {
  const period = { firstSeen: Infinity, lastSeen: 0 };
  for (const { parts } of records) {
    for (const { firstSeen, lastSeen } of parts) {
      period.firstSeen = Math.min(period.firstSeen, firstSeen);
      period.lastSeen = Math.max(period.lastSeen, lastSeen);
    }
  }
  const body = packRecords(records);
  return addEntry(db, origin, { ...period, ...keys, holds, body, records: records.length });
}

/** Takes rows in the order of their subjects, once they have been merged. */
export function journalRows(db: SightingsDb, origin: Origin, rows: ArrivingRow[]): Promise<void> {
  const records = rows.map((row) => ({
    fingerprint: fingerprintOfRow(row),
    isSpan: row.month === SPAN,
    before: row.before,
    parts: row.parts ?? [row],
  }));
  const keys = { firstKey: rows[0]?.subject ?? '', lastKey: rows.at(-1)?.subject ?? '' };
  return journalRecords(db, origin, 'sightings', records, keys);
}

export async function journalUse(db: SightingsDb, source: number): Promise<JournalUse[]> {
  const entries = db.selectFrom('journal').where('source', '=', source);
  return entries.select(['importId', 'at', 'bytes']).orderBy('id').execute();
}

/** Call it inside a write. */
export async function forgetJournal(
  db: SightingsDb,
  source: number,
  upTo: number,
): Promise<number> {
  await db.deleteFrom('journal').where('source', '=', source).where('at', '<=', upTo).execute();
  return 0;
}
