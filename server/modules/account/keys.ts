import type { ApiKey } from '#contract/routes/workspace/account.ts';
import type { SensorKey } from '#contract/routes/workspace/members.ts';
import { toIsoTime } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { deleteKey, selectKeys } from '#server/platform/auth/keys.ts';
import { createApiKey } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { forbidden, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { ensureSource, findSource } from '#server/store/sources/sources.ts';

type NewKey = ReturnType<typeof createApiKey>;
type KeyRow = Pick<ApiKey, 'id' | 'name'> & { createdAt: number; lastUsedAt: number | null };

function toKeyRecord({ id, name, createdAt, lastUsedAt }: KeyRow): ApiKey {
  return { id, name, createdAt: toIsoTime(createdAt), lastUsedAt: isoOrNull(lastUsedAt) };
}

export async function listOwnKeys(
  db: WorkspaceDb,
  { tenantId, userId }: Caller,
): Promise<ApiKey[]> {
  return (await selectKeys(db, tenantId).where('userId', '=', userId).execute()).map(toKeyRecord);
}

export async function listSensorKeys(db: WorkspaceDb, { tenantId }: Caller): Promise<SensorKey[]> {
  const keys: SensorKey[] = [];
  for (const key of await selectKeys(db, tenantId).execute()) {
    const source = key.sourceId !== null && (await findSource(db, key.sourceId));
    if (source) keys.push({ ...toKeyRecord(key), source: source.name });
  }
  return keys;
}

export function addOwnKey(workspace: WorkspaceDb, caller: Caller, name: string): NewKey {
  return workspace.transaction().execute(async (db) => {
    await audit(db, caller, { action: 'api-key.create', target: name });
    return createApiKey(db, { tenantId: caller.tenantId, userId: caller.userId }, name);
  });
}

/** The source is created if need be. */
export function addSensorKey(
  workspace: WorkspaceDb,
  caller: Caller,
  key: { name: string; source: string },
): NewKey {
  const { tenantId } = caller;
  return workspace.transaction().execute(async (db) => {
    const source = await ensureSource(db, { tenantId, name: key.source, kind: 'sensor' });
    if (source.shared && !caller.operator) {
      throw forbidden('Only the operator may let a sensor write to a shared source.');
    }
    await audit(db, caller, { action: 'sensor-key.create', target: key.name, detail: source.name });
    return createApiKey(db, { tenantId, sourceId: source.id }, key.name);
  });
}

export function revokeKey(
  workspace: WorkspaceDb,
  caller: Caller,
  kind: 'api-key' | 'sensor-key',
  id: number,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const key = await selectKeys(db, caller.tenantId).where('id', '=', id).executeTakeFirst();
    const ownerId = kind === 'api-key' ? caller.userId : null;
    if (key?.userId !== ownerId) throw notFound(`Key ${id}`);
    await deleteKey(db, id);
    await audit(db, caller, { action: `${kind}.revoke`, target: key.name });
  });
}
