import { sql } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import {
  type AnswerRequest,
  type Pairing,
  questionsAbout,
  requestAnswers,
} from '#server/modules/live/requests.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { monitoredArtifacts, type Watched, WATCHED_COLUMNS } from './monitor.ts';

/** Followers run hourly at least. An answer stands for a day, so only a failure is asked again so soon. */
const LOOK_AGAIN_MS = 50 * 60_000;
const TOPICS = ['dns', 'registration', 'certificates'] as const;

/** A provider that knew nothing has answered all the same, so what it tells later is a change. */
async function noteEmptyAnswers(db: WorkspaceDb, tenantId: number, all: Watched[]): Promise<void> {
  const subjectsOf = ({ query }: Watched): string[] => [query, splitName(query).primaryDomain];
  const questions = await questionsAbout(db, tenantId, all.flatMap(subjectsOf));
  const empty = groupBy(
    questions.filter(({ state }) => state === 'empty'),
    ({ subject }) => subject,
  );

  for (const monitor of all) {
    for (const { provider } of subjectsOf(monitor).flatMap((subject) => empty.get(subject) ?? [])) {
      await db
        .updateTable('monitors')
        .set({ heard: sql`json_insert(heard, '$[#]', ${provider})` })
        .where('artifactId', '=', monitor.artifactId)
        .where(sql<boolean>`${provider} not in (select value from json_each(heard))`)
        .execute();
    }
  }
}

/** Queues questions about monitored names and addresses. Their answers arrive in the change log. */
export async function askAbout(
  services: Services,
  monitors: Watched[],
  urgency: Pick<AnswerRequest, 'priority' | 'freshMs'>,
): Promise<Pairing[]> {
  const db = services.workspace;
  const hosts = monitors.filter(({ type }) => type === 'domain' || type === 'ip');
  const optedIn = await db.selectFrom('touchingMonitors').select('artifactId').execute();
  const touching = new Set(optedIn.map(({ artifactId }) => artifactId));

  const pairings: Pairing[] = [];
  for (const [tenantId, ofTenant] of groupBy(hosts, (monitor) => monitor.tenantId)) {
    await noteEmptyAnswers(db, tenantId, ofTenant);
    for (const [touch, some] of groupBy(ofTenant, ({ artifactId }) => touching.has(artifactId))) {
      const values = some.flatMap(({ query }) => readValue(query) ?? []);
      const request = { ...urgency, tenantId, values, touch, topics: TOPICS, reason: 'Monitor' };
      pairings.push(...(await requestAnswers(services, request)));
    }
  }
  return pairings;
}

function dueMonitors(db: WorkspaceDb) {
  return monitoredArtifacts(db)
    .select(WATCHED_COLUMNS)
    .where('artifacts.type', 'in', ['domain', 'ip'])
    .where('monitors.askedAt', '<', Date.now() - LOOK_AGAIN_MS);
}

export const refreshJob: JobDefinition<null> = {
  name: 'refresh-monitors',
  lane: 'alerts',
  async run(services) {
    const db = services.workspace;
    for (const monitors of chunksOf(await dueMonitors(db).execute())) {
      await askAbout(services, monitors, { priority: 'monitor', freshMs: DAY_MS });
      const ids = monitors.map(({ artifactId }) => artifactId);
      await db
        .updateTable('monitors')
        .set({ askedAt: Date.now() })
        .where(oneOf('artifactId', ids))
        .execute();
    }
  },
};

export async function scheduleRefresh(db: WorkspaceDb): Promise<void> {
  if (await dueMonitors(db).limit(1).executeTakeFirst()) await queueJob(db, refreshJob, null);
}
