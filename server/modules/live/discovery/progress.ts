import type { ProviderProgress, startRoutes } from '#contract/routes/attack-surface/start.ts';
import { OWN } from '#contract/terms/inventory.ts';
import { isUnderWay } from '#contract/terms/live.ts';
import { readValue } from '#contract/values/values.ts';
import { approvedAssets } from '#server/modules/inventory/approved-assets.ts';
import { askerOf } from '#server/modules/live/asker.ts';
import type { ProviderSource } from '#server/modules/live/catalogue.ts';
import { type Question, questionsAbout, usableProviders } from '#server/modules/live/requests.ts';
import { findWithheld } from '#server/modules/live/withheld.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { isJobPending } from '#server/platform/jobs/wait.ts';
import type { Handlers } from '#server/platform/module.ts';
import { saysNothingIsThere } from '#server/platform/outbound/explain.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUpJob } from '#server/store/followers.ts';

/** The page asks every second or two, so the work is bounded. */
const MOST_ASSETS = 500;
const SLOW_MS = 10_000;

/**
 * Every domain has names that are gone, and hosts that serve no web. Those are answers, unless no
 * host at all was reached: then the fault may lie on our side.
 */
function failuresAmong(questions: Question[]): Question[] {
  const failed = questions.filter(
    ({ state }) => !isUnderWay(state) && state !== 'found' && state !== 'empty',
  );
  if (failed.length === questions.length) return failed;
  return failed.filter(({ message, subject }) => !saysNothingIsThere(message, subject));
}

function progressOf(services: Services, source: ProviderSource, all: Question[]): ProviderProgress {
  const asker = askerOf(services);
  const now = Date.now();
  const questions = all.filter(({ provider }) => provider === source.name);
  const waiting = questions.filter(({ state }) => isUnderWay(state));
  const failed = failuresAmong(questions).toSorted((a, b) => a.id - b.id);

  const [first] = failed;
  const isIdle = waiting.length > 0 && waiting.every(({ state }) => state === 'queued');
  const nextCallAt = asker.limiterOf(source).nextCallAt(now, { share: 0.5 });
  return {
    name: source.name,
    label: source.service.label,
    touches: source.kind === 'target',
    answered: questions.length - waiting.length - failed.length,
    waiting: waiting.length,
    failed: failed.length,
    problem: first ? { subject: first.subject, message: first.message ?? 'It failed.' } : null,
    slow: waiting.some(({ id }) => now - (asker.askedAt.get(id) ?? now) > SLOW_MS),
    nextCallAt: isoOrNull(isIdle && nextCallAt > now ? nextCallAt : null),
  };
}

export const progressHandlers = {
  async 'GET /api/v1/discovery'({ services, caller: { tenantId } }) {
    const { workspace } = services;
    const wasPending = await isJobPending(workspace, catchUpJob);
    const assets = await approvedAssets(workspace, { tenantId, includeInternal: false })
      .select(['name', 'type'])
      .where('vendorId', '=', OWN)
      .orderBy('id')
      .limit(MOST_ASSETS + 1)
      .execute();
    const counted = assets.slice(0, MOST_ASSETS);
    const values = counted.flatMap(({ name }) => readValue(name) ?? []);
    const domains = counted.flatMap(
      ({ name, type }) => (type === 'DOMAIN' && readValue(name)) || [],
    );
    const withheld = await findWithheld(services, tenantId, domains);

    const sources = await usableProviders(services, tenantId);
    const subjects = sources.flatMap(({ service }) =>
      values.flatMap((value) => service.subjectOf(value) ?? []),
    );
    const questions = await questionsAbout(workspace, tenantId, [...new Set(subjects)]);
    return {
      providers: sources
        .map((source) => progressOf(services, source, questions))
        .filter(({ answered, waiting, failed }) => answered + waiting + failed > 0),
      withheld: [...withheld].map(([name, { reason }]) => ({ name, reason })),
      // Followers queue questions and answers start followers, so either may end between two reads.
      pending: wasPending || (await isJobPending(workspace, catchUpJob)),
      partial: assets.length > MOST_ASSETS,
    };
  },
} satisfies Partial<Handlers<typeof startRoutes>>;
