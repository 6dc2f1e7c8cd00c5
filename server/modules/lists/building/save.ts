// Stores what a rule makes of some keys. Readers see none of it until it is published.
import { DAY_MS } from '#contract/time.ts';
import { isBlockKey } from '#server/modules/intel/indicators/keys.ts';
import { entriesOf } from '#server/modules/lists/entries.ts';
import type { List } from '#server/modules/lists/lists.ts';
import { noteReviews } from '#server/modules/lists/reviews.ts';
import type { Candidate, Entry } from '#server/modules/lists/tables.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { KEYS_A_STEP, type Judged } from './candidates.ts';
import { CLEARED, UNREPORTED } from './support.ts';
import { replaceRows } from './write-rows.ts';

/** A change to one of these is a change for readers. */
const SERVED = ['type', 'tlp', 'validUntil'] as const;
const SHOWN = ['why', 'article', 'score', 'hold', 'holdDetail', 'releasedBy'] as const;

const RECUT = 'Its block was cut anew around the addresses that analysts have cleared';

export function isHeld({ hold, releasedBy }: Pick<Candidate, 'hold' | 'releasedBy'>): boolean {
  return hold !== null && releasedBy === null;
}

/** Each fetch of a feed moves the dates of all that it lists, which is worth a write once a day. */
function haveDatesMoved(old: Entry, next: Candidate): boolean {
  if (Math.abs(old.reportedAt - next.reportedAt) >= DAY_MS) return true;
  const [before, after] = [old.freshUntil ?? Infinity, next.freshUntil ?? Infinity];
  return after < before || before <= Date.now();
}

/** Null if the stored row will do. */
function updated(listId: number, old: Entry | undefined, next: Candidate): Entry | null {
  const isPending =
    !old ||
    old.dropped !== null ||
    isHeld(old) !== isHeld(next) ||
    SERVED.some((field) => old[field] !== next[field]);
  const isSame = !isPending && SHOWN.every((field) => old[field] === next[field]);
  if (isSame && !haveDatesMoved(old, next)) return null;
  return {
    ...next,
    listId,
    dropped: null,
    isOver: old?.isOver ?? 0,
    isListed: old?.isListed ?? 0,
    isPending: bit(isPending || old.isPending === 1),
  };
}

function whyDropped({ key, value }: Entry, { candidates, refusals, cleared }: Judged): string {
  const isRecut = isBlockKey(key) && candidates.some((each) => each.key === key);
  if (isRecut) return RECUT;
  return refusals.get(value) ?? (cleared.has(value) ? `${CLEARED} an analyst` : UNREPORTED);
}

/** Returns whether anything differed. With `onlyClears`, nothing but an all-clear drops an entry. */
export async function saveJudged(
  workspace: WorkspaceDb,
  list: List,
  keys: string[],
  judged: Judged,
  { onlyClears }: { onlyClears: boolean },
): Promise<boolean> {
  const rows = await entriesOf(workspace, list.id).selectAll().where(oneOf('key', keys)).execute();
  const idOf = ({ key, value }: Candidate): string => `${key} ${value}`;
  const stored = new Map(rows.map((row) => [idOf(row), row]));

  const changed: Entry[] = [];
  for (const candidate of judged.candidates) {
    const row = updated(list.id, stored.get(idOf(candidate)), candidate);
    if (row) changed.push(row);
    stored.delete(idOf(candidate));
  }
  for (const row of stored.values()) {
    const dropped = whyDropped(row, judged);
    if (onlyClears && !dropped.startsWith(CLEARED) && dropped !== RECUT) continue;
    changed.push({ ...row, dropped, isPending: 1 });
  }

  for (const some of chunksOf(changed, KEYS_A_STEP)) {
    await workspace.transaction().execute(async (db) => {
      await replaceRows(db, 'listEntries', some);
      await noteReviews(db, list, some);
    });
  }
  return changed.length > 0;
}
