import { DAY_MS, HOUR_MS } from '#contract/time.ts';
import { readName } from '#contract/values/names.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import { lookAlikeScorer } from '#server/lib/look-alikes/scorer.ts';
import { askerOf } from '#server/modules/live/asker.ts';
import type { ProviderSource } from '#server/modules/live/catalogue.ts';
import { storeReply } from '#server/modules/live/store-answers.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import { watchedNames } from '#server/modules/look-alikes/watched.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { crtSh, searchBrand } from '#server/providers/crtsh.ts';
import type { ProviderReply } from '#server/providers/provider.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { asDomain } from './plan.ts';

const ENTRIES_A_JOB = 500;

export const storeCertificatesJob: JobDefinition<ProviderReply & { tenantId: number }> = {
  name: 'store-look-alike-certificates',
  lane: 'answers',
  async run(services, { tenantId, ...reply }) {
    await storeReply(services, tenantId, crtSh, reply);
    await requestCatchUp(services.workspace);
  },
};

function namesIn({ name_value, common_name }: JsonObject): string[] {
  const texts = `${asText(name_value) ?? ''}\n${asText(common_name) ?? ''}`.split('\n');
  return texts.flatMap((text) => readName(text.replace(/^\*\./, '')) ?? []);
}

/** Asks crt.sh about a brand, and keeps the certificates that name a look-alike. */
export async function searchCertificates(
  services: Services,
  source: ProviderSource,
  { tenantId, subject }: Question,
): Promise<Partial<Question>> {
  const searching = { ...source, service: { ...source.service, ask: searchBrand } };
  const reply = await askerOf(services).ask(searching, asDomain(subject), 'Search for look-alikes');
  const time = Date.now();

  const score = lookAlikeScorer(await watchedNames(services.workspace, tenantId));
  const hits = reply.items.filter((entry) => namesIn(entry).some((name) => score(name).length > 0));
  for (const items of chunksOf(hits, ENTRIES_A_JOB)) {
    await queueJob(services.workspace, storeCertificatesJob, { tenantId, subject, time, items });
  }

  const isUnreadable =
    reply.items.length > 0 && !reply.items.some((entry) => 'name_value' in entry);
  const error = isUnreadable ? 'None of its records could be read.' : reply.message;
  if (error && reply.state !== 'cut-short') {
    return { error, dueAt: reply.retryAt ?? time + HOUR_MS };
  }
  return { error, answeredAt: time, dueAt: time + DAY_MS };
}
