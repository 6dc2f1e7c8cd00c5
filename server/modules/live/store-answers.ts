import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { JsonObject } from '#server/lib/json.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { Provider, ProviderReply } from '#server/providers/provider.ts';
import { providers } from '#server/providers/registry.ts';
import { ServiceFault } from '#server/providers/service.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { storeRecords } from '#server/store/ingest/store-records.ts';
import { requireKind } from '#server/store/sources/fit.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { endedWith, saveSource } from './catalogue.ts';
import { asFault } from './faults.ts';
import { readReply } from './read-reply.ts';
import type { Question } from './requests.ts';

const spoolFolder = (dataDir: string): string => join(dataDir, 'answers');
const spoolFile = (dataDir: string, id: number): string => join(spoolFolder(dataDir), `${id}.json`);

/** Leaves a reply for the job below. It can be megabytes, too much for the workspace's lock. */
export async function spoolReply(dataDir: string, id: number, items: JsonObject[]): Promise<void> {
  await mkdir(spoolFolder(dataDir), { recursive: true, mode: 0o700 });
  await writeFile(spoolFile(dataDir, id), JSON.stringify(items), { mode: 0o600 });
}

/** Stores a reply in the provider's source. Returns what could not be read, if anything. */
export async function storeReply(
  services: Services,
  tenantId: number,
  provider: Provider,
  reply: ProviderReply,
): Promise<string | null> {
  const { sink, missing } = readReply(provider, reply);
  const { name, sourceKind: kind } = provider;
  const source = await ensureSource(services.workspace, { tenantId, name, kind });
  requireKind(source, kind);
  await storeRecords(services, source, sink.take());
  return missing;
}

/** Returns what is missing from the answer, if anything. */
async function storeAnswer(services: Services, question: Question): Promise<string | null> {
  const { id, tenantId, subject, answeredAt } = question;
  const provider = providers.find(({ name }) => name === question.provider);
  if (!provider) throw new ServiceFault('failed', 'There is no such provider any more.');
  const spooled = await readFile(spoolFile(services.config.dataDir, id), 'utf8');
  const items = JSON.parse(spooled) as JsonObject[];
  const time = answeredAt ?? Date.now();

  const missing = await storeReply(services, tenantId, provider, { subject, time, items });
  return question.message ?? missing;
}

/** It has a lane of its own, so that a long import does not hold up a lookup. */
export const storeAnswersJob: JobDefinition<null> = {
  name: 'store-answers',
  lane: 'answers',
  async run(services) {
    const { workspace, config } = services;
    const waiting = await workspace
      .selectFrom('answers')
      .selectAll()
      .where('state', '=', 'storing')
      .orderBy('priority')
      .execute();

    for (const question of waiting) {
      const whole = question.records === 0 ? ('empty' as const) : ('found' as const);
      const ending = await storeAnswer(services, question).then(
        (message) => ({
          state: message ? ('cut-short' as const) : whole,
          message,
          succeededAt: question.answeredAt,
        }),
        (error) => ({ state: 'failed' as const, message: asFault(error).message }),
      );
      if (ending.state === 'failed') {
        const source = { tenantId: question.tenantId, name: question.provider };
        await saveSource(workspace, source, endedWith(ending.message));
      }
      await rm(spoolFile(config.dataDir, question.id), { force: true });
      await requestCatchUp(workspace);
      await workspace.updateTable('answers').set(ending).where('id', '=', question.id).execute();
    }
  },
};
