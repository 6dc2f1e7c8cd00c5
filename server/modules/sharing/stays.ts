import { sql, type SqlBool } from 'kysely';
import { strictestTlp } from '#contract/terms/intel.ts';
import { type Stay, uuidAt } from '#server/exports/stay.ts';
import { changesOf } from '#server/modules/lists/entries.ts';
import type { List } from '#server/modules/lists/lists.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

const WITHHELD = { type: 'other', value: 'withheld', tlp: null } as const;

/** A query of the last change in each stay. The list keeps these rows for good. */
export function staysOf(db: WorkspaceDb, list: List) {
  return changesOf(db, list.id).where(sql<SqlBool>`(isLatest = 1 or event = 'left')`);
}

export type StayQuery = ReturnType<typeof staysOf>;

export async function readStays({ guid, rule }: List, query: StayQuery): Promise<Stay[]> {
  const rows = await query
    .select(['type', 'value', 'tlp', 'validUntil', 'event', 'enteredAt', 'position', 'at'])
    .execute();
  return rows.map(({ event, ...row }) => {
    // Once a list's marking is lowered, its revocations must not show new readers what it held.
    const isTooStrict = strictestTlp([row.tlp, rule.maxTlp]) !== rule.maxTlp;
    return {
      ...row,
      ...(isTooStrict && WITHHELD),
      uuid: uuidAt(guid, 'stay', row.enteredAt),
      hasEnded: event === 'left',
    };
  });
}
