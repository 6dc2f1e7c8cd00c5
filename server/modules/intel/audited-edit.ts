import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { IntelView } from './intel-view.ts';

/** The audit log is in another database. Its entry goes first, so that no edit is stored without one. */
export async function editAndAudit(
  { db, services: { workspace } }: IntelView,
  caller: Caller,
  entry: Parameters<typeof audit>[2],
  edit: (db: ReferenceDb) => Promise<unknown>,
): Promise<void> {
  await workspace.transaction().execute((change) => audit(change, caller, entry));
  await db.transaction().execute(edit);
  await workspace.transaction().execute((change) => requestCatchUp(change));
}
