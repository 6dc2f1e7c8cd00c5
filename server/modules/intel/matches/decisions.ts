import type { MatchState } from '#contract/terms/intel.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

export interface MatchDecision {
  ids: number[];
  state: MatchState;
}

declare module '#server/platform/module.ts' {
  interface Module {
    /** A person has decided these matches. `db` is the transaction of that edit. */
    onMatchDecision?(db: WorkspaceDb, actor: Actor, decision: MatchDecision): Promise<void>;
  }
}

/** Returns the ids of those that changed. With `from`, only matches in that state do. */
export async function setMatchState(
  db: WorkspaceDb,
  actor: Actor,
  { ids, state, from }: MatchDecision & { from?: MatchState },
): Promise<number[]> {
  const changed = await db
    .updateTable('matches')
    .set({ state, decidedBy: actor.username, decidedAt: Date.now() })
    .where('tenantId', '=', actor.tenantId)
    .where(oneOf('id', ids))
    .where('state', from ? '=' : '!=', from ?? state)
    .returning(['id', 'key'])
    .execute();
  const [first] = changed;
  if (!first) return [];
  const more = changed.length > 1 ? ` and ${changed.length - 1} more` : '';
  const target = textOfKey(first.key) + more;
  await audit(db, actor, { action: 'match.decide', target, detail: state });
  return changed.map(({ id }) => id);
}

/** Returns how many changed. Another tenant's ids are as good as none. */
export function decideMatches(
  { workspace, modules }: Services,
  actor: Actor,
  decision: MatchDecision,
): Promise<number> {
  return workspace.transaction().execute(async (db) => {
    const ids = await setMatchState(db, actor, decision);
    for (const module of modules) await module.onMatchDecision?.(db, actor, { ...decision, ids });
    return ids.length;
  });
}
