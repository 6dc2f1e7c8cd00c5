import type { JobStatus } from '#contract/routes/workspace/operations.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { redact } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { type JobDefinition, jobsOf } from './job.ts';

async function statusOf(services: Services, job: JobDefinition<unknown>): Promise<JobStatus> {
  const { name } = job;
  const db = services.workspace;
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

  const outcome = await job.outcome?.(services);
  const error = trouble?.error ?? outcome?.error;

  function state(): JobStatus['state'] {
    if (running) return 'running';
    if (trouble) return trouble.state === 'failed' ? 'failed' : 'retrying';
    if (error) return 'failed';
    return queued?.due ? 'waiting' : 'idle';
  }
  return {
    name,
    state: state(),
    waiting: queued?.due ?? 0,
    lastSuccessAt: isoOrNull(outcome ? outcome.lastSuccessAt : done?.finishedAt),
    nextRunAt: isoOrNull(queued?.runAt),
    error: error ? redact(error) : null,
  };
}

export function jobStatuses(services: Services): Promise<JobStatus[]> {
  const jobs = jobsOf(services).toSorted((a, b) => a.name.localeCompare(b.name));
  return Promise.all(jobs.map((job) => statusOf(services, job)));
}
