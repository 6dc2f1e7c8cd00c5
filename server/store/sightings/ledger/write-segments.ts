import { journalCopies } from '#server/store/sightings/journal/copies.ts';
import type { Origin } from '#server/store/sightings/journal/entries.ts';
import { journalGain, journalRepeats } from '#server/store/sightings/journal/lines.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { packFingerprints, type SegmentChange } from './segments.ts';
import {
  COPIED_SHIFT,
  HELD_FACETS,
  IS_UNDOABLE,
  packTaken,
  UNDONE_SHIFT,
  unpackTaken,
} from './taken.ts';

type Stored = Omit<SightingsTables['segments'], 'source' | 'key' | 'checks'>;

const BLANK = { taken: '[]', fingerprints: null, firstDated: 0, lastDated: 0 };

/** Whether a batch took anything from a line, and did not only repeat stored ones. */
export function takesFromLines(changes: readonly SegmentChange[]): boolean {
  return changes.some(({ taken }) => taken.some((facets) => facets & HELD_FACETS));
}

function withDates(stored: Stored, { dated }: SegmentChange): Stored {
  if (!dated?.lastSeen) return stored;
  return {
    ...stored,
    fingerprints: packFingerprints(dated.fingerprints, stored.fingerprints),
    firstDated: Math.min(stored.firstDated || Infinity, dated.firstSeen),
    lastDated: Math.max(stored.lastDated, dated.lastSeen),
    firstSeen: Math.min(stored.firstSeen, dated.firstSeen),
    lastSeen: Math.max(stored.lastSeen, dated.lastSeen),
  };
}

async function writeSegment(db: SightingsDb, origin: Origin, change: SegmentChange): Promise<void> {
  const { source, importId } = origin;
  const { key, created } = change;
  const stored = await db
    .selectFrom('segments')
    .select(['taken', 'fingerprints', 'firstSeen', 'lastSeen', 'firstDated', 'lastDated'])
    .where((where) => where.and({ source, key }))
    .executeTakeFirst();
  const held = stored ?? (created && { ...BLANK, ...created });
  if (!held) return;

  const before = unpackTaken(held.taken, change.taken.length);
  const gained = change.taken.map((facets, line) => facets & HELD_FACETS & ~(before[line] ?? 0));
  const after = change.taken.map((facets, line) => {
    // A line that is stored again may have been read in another way, so it needs a new copy.
    const anew = facets & HELD_FACETS;
    const kept = (before[line] ?? 0) & ~(anew << UNDONE_SHIFT) & ~(anew << COPIED_SHIFT);
    return kept | facets | (importId && gained[line] ? IS_UNDOABLE : 0);
  });
  if (importId && gained.some(Boolean)) await journalGain(db, origin, key, gained);

  const row = { ...withDates(held, change), taken: packTaken(after) };
  if (stored) {
    const update = db.updateTable('segments').set(row);
    await update.where((where) => where.and({ source, key })).execute();
  } else if (created) {
    const checks = Buffer.from(created.checks.buffer);
    await db
      .insertInto('segments')
      .values({ ...row, source, key, checks })
      .execute();
  }
}

/** Stores new segments, and what more was taken from stored ones. Call it inside a write. */
export async function writeSegments(
  db: SightingsDb,
  origin: Origin,
  changes: readonly SegmentChange[],
): Promise<void> {
  for (const change of changes) {
    if (change.created || change.taken.some(Boolean)) await writeSegment(db, origin, change);
    await journalCopies(db, origin.source, change);
  }
  await journalRepeats(db, origin, changes);
}
