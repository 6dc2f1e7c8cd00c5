import { DAY_MS } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { requestAnswers } from '#server/modules/live/requests.ts';
import { keysWithUndated } from '#server/modules/lookup/undated-dns.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { valueKey } from '#server/records/keys.ts';
import { findSource, type Source } from '#server/store/sources/sources.ts';

const PROVIDER = 'mnemonic';

/** Returns false if there is something to ask, and nothing may be asked now. */
async function askAgain(services: Services, { id, tenantId }: Source): Promise<boolean> {
  const answers = await services.workspace
    .selectFrom('answers')
    .select(['subject', 'state', 'answeredAt'])
    .where((where) => where.and({ tenantId, provider: PROVIDER }))
    .execute();
  const asked = answers.flatMap(({ subject }) => readValue(subject) ?? []);
  // An earlier upgrade deleted such records, and left only their answer marked as misread.
  const misread = new Set(
    answers
      .filter(({ state, answeredAt }) => state === 'found' && answeredAt === null)
      .map(({ subject }) => subject),
  );

  let isDone = true;
  for (const some of chunksOf(asked)) {
    const view = { sightings: services.sightings, sources: [id] };
    const undated = await keysWithUndated(view, some.map(valueKey));
    const values = some.filter((value) => undated.has(valueKey(value)) || misread.has(value.text));
    const allowed = await requestAnswers(services, {
      tenantId,
      values,
      priority: 'discovery',
      reason: 'Dates of stored records',
      only: ({ name }) => name === PROVIDER,
    });
    isDone &&= allowed.length > 0 || values.length === 0;
  }
  return isDone;
}

/** After an upgrade from 0.1.0, asks mnemonic again for the records that were stored with time 0. */
export const refetchUndatedJob: JobDefinition<{ id: number }> = {
  name: 'refetch-undated',
  // It follows `mend-times` in this lane, which sets those records apart.
  lane: 'data',
  async run(services, { id }) {
    const { workspace } = services;
    const source = await findSource(workspace, id);
    if (!source || (await askAgain(services, source))) return;
    await queueJob(workspace, refetchUndatedJob, { id }, Date.now() + DAY_MS);
  },
};

export const refetchUndatedMigration: Migration = {
  database: 'workspace',
  name: '0750-refetch-undated',
  sql: `
    insert into jobs (name, payload, state, runAt)
    select 'refetch-undated', json_object('id', id), 'queued', 0
    from sources where name = 'mnemonic'
  `,
};
