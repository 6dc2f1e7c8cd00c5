import type { JobStatus } from '#contract/routes/workspace/operations.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { redact } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { jobsOf } from './job.ts';

async function statusOf(db: WorkspaceDb, name: string): Promise<JobStatus> {
  const now = Date.now();
  const groups = await db
    .selectFrom('jobs')
    .select(({ fn }) => [
      'state',
      fn.countAll<number>().filterWhere('runAt', '<=', now).as('due'),
      fn.min<number>('runAt').as('runAt'),
      fn.max<number | null>('finishedAt').as('finishedAt'),
    ])
    .where('name', '=', name)
    .groupBy('state')
    .execute();
  const [queued, running, done] = ['queued', 'running', 'done'].map((state) =>
    groups.find((group) => group.state === state),
  );
  // A failure counts until a later run succeeds.
  const trouble = await db
    .selectFrom('jobs')
    .select(['state', 'error'])
    .where('name', '=', name)
    .where('error', 'is not', null)
    .where((where) =>
      where.or([where('finishedAt', 'is', null), where('finishedAt', '>', done?.finishedAt ?? 0)]),
    )
    .orderBy('id', 'desc')
    .executeTakeFirst();

  function state(): JobStatus['state'] {
    if (running) return 'running';
    if (trouble) return trouble.state === 'failed' ? 'failed' : 'retrying';
    return queued?.due ? 'waiting' : 'idle';
  }
  return {
    name,
    state: state(),
    waiting: queued?.due ?? 0,
    lastSuccessAt: isoOrNull(done?.finishedAt),
    nextRunAt: isoOrNull(queued?.runAt),
    error: trouble?.error ? redact(trouble.error) : null,
  };
}

export function jobStatuses(services: Services): Promise<JobStatus[]> {
  const names = jobsOf(services).map(({ name }) => name);
  return Promise.all(names.sort().map((name) => statusOf(services.workspace, name)));
}
