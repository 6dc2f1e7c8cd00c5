import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Actor } from './caller.ts';

export interface AuditEntry {
  /** A noun and a verb, such as `source.remove`. */
  action: string;
  target: string;
  /** For people to read. Never a secret. */
  detail?: string;
}

/** Pass the transaction of the edit itself, so that both are stored or neither. */
export async function audit(db: WorkspaceDb, actor: Actor, entry: AuditEntry): Promise<void> {
  const { action, target, detail = '' } = entry;
  await db
    .insertInto('audit')
    .values({
      tenantId: actor.tenantId,
      actor: actor.username,
      action,
      target,
      detail,
      at: Date.now(),
    })
    .execute();
}

/** A tenant's audit log, to narrow further or to use as a subquery. */
export function selectAudit(db: WorkspaceDb, tenantId: number) {
  return db.selectFrom('audit').selectAll().where('tenantId', '=', tenantId);
}

/** The target of an edit of many things at once. */
export function describeTargets(names: readonly string[]): string {
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(', ');
}
