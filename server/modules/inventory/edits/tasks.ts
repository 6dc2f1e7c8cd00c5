import { randomUUID } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { Output } from '#contract/routes.ts';
import type { Property, TaskRecord } from '#contract/routes/attack-surface/inventory.ts';
import { DAY_MS } from '#contract/time.ts';
import type { Rejected } from '#server/modules/inventory/rejections.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';

const KEPT_MS = 30 * DAY_MS;
const MOST_LISTED = 100;
const PROBLEMS_NAMED = 20;

/** An edit that has been carried out. Clients expect to be told of it through a task. */
interface Outcome {
  name: 'GlobalInventoryAddTask' | 'GlobalInventoryUpdateTask';
  startedAt: number;
  input: { properties: Property[]; targetAssetTypes: string[] };
  updated: number;
  skipped: Rejected[];
}

export function describeRejected(rejected: readonly Rejected[]): string {
  const named = rejected
    .slice(0, PROBLEMS_NAMED)
    .map(({ position, message }) => `${position}: ${message}`);
  if (rejected.length > named.length) named.push(`And ${rejected.length - named.length} more.`);
  return named.join(' ');
}

export async function recordTask(
  db: WorkspaceDb,
  { tenantId, userId }: Caller,
  outcome: Outcome,
): Promise<Output<'POST /v1/globalinventory/update'>> {
  const { name, startedAt, input, updated, skipped } = outcome;
  const uuid = randomUUID();
  const data = {
    targetAssetTypes: input.targetAssetTypes,
    properties: input.properties.map((property) => ({ action: 'UPDATE', ...property })),
    estimated: updated + skipped.length,
    totalUpdates: updated,
    progress: 100,
  };
  const reason = describeRejected(skipped) || null;
  await db
    .deleteFrom('inventoryTasks')
    .where('tenantId', '=', tenantId)
    .where('startedAt', '<', startedAt - KEPT_MS)
    .execute();
  await db
    .insertInto('inventoryTasks')
    .values({
      uuid,
      tenantId,
      userId,
      name,
      startedAt,
      completedAt: Date.now(),
      reason,
      data: JSON.stringify(data),
    })
    .execute();
  return { asynchronous: false, identifier: uuid, added: null, updated };
}

function toTask(task: Selectable<WorkspaceTables['inventoryTasks']>): TaskRecord {
  const { name, startedAt, completedAt, reason } = task;
  return {
    key: { workspaceID: task.tenantId, uuid: task.uuid },
    taskClass: name,
    taskName: name,
    userID: task.userId,
    startedAt,
    completedAt,
    lastPolledAt: null,
    polling: false,
    state: reason ? 'WARNING' : 'COMPLETE',
    phase: 'COMPLETE',
    reason,
    data: JSON.parse(task.data),
  };
}

export async function findTask(
  db: WorkspaceDb,
  tenantId: number,
  uuid: string,
): Promise<TaskRecord> {
  const task = await db
    .selectFrom('inventoryTasks')
    .selectAll()
    .where((where) => where.and({ tenantId, uuid }))
    .executeTakeFirst();
  if (!task) throw notFound('The task');
  return toTask(task);
}

export async function listTasks(db: WorkspaceDb, tenantId: number): Promise<TaskRecord[]> {
  const tasks = db.selectFrom('inventoryTasks').selectAll().where('tenantId', '=', tenantId);
  return (await tasks.orderBy('startedAt', 'desc').limit(MOST_LISTED).execute()).map(toTask);
}
