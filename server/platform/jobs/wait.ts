import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { AppError } from '#server/platform/errors.ts';
import { redact } from '#server/platform/log.ts';
import type { JobDefinition } from './job.ts';

const POLL_MS = 25;

/** Waits for the job that was last queued with this payload. */
export async function waitForJob<Payload>(
  db: WorkspaceDb,
  { name }: JobDefinition<Payload>,
  payload: Payload,
): Promise<void> {
  const latest = db
    .selectFrom('jobs')
    .select(['state', 'error'])
    .where((where) => where.and({ name, payload: JSON.stringify(payload) }))
    .orderBy('id', 'desc');
  for (; ; await sleep(POLL_MS)) {
    const job = await latest.executeTakeFirst();
    if (!job || job.state === 'done') return;
    if (job.error) {
      throw new AppError('unavailable', `It could not be finished: ${redact(job.error)}`);
    }
  }
}

/** Whether the job is running or due. */
export async function isJobPending(db: WorkspaceDb, { name }: JobDefinition): Promise<boolean> {
  const job = await db
    .selectFrom('jobs')
    .select('id')
    .where('name', '=', name)
    .where('state', 'in', ['queued', 'running'])
    .where('runAt', '<=', Date.now())
    .executeTakeFirst();
  return job !== undefined;
}
