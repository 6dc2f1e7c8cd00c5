// Puts the planned questions, one a second at most for each search. It only waits, as `Asker` does.
import { askerOf } from '#server/modules/live/asker.ts';
import { usableProviders } from '#server/modules/live/requests.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { crtSh } from '#server/providers/crtsh.ts';
import { directDns } from '#server/providers/direct-dns.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { searchCertificates } from './certificates.ts';
import { resolvePermutation } from './permutations.ts';

type Queue = Pick<Question, 'tenantId' | 'search'>;

const PACE_MS = 1000;
/** The rest of a provider's rate is left to people. */
const SHARE_OF_RATE = 0.8;

export const SEARCHES = {
  certificates: { provider: crtSh.name, ask: searchCertificates },
  permutations: { provider: directDns.name, ask: resolvePermutation },
};

async function askNext(services: Services, queue: Queue): Promise<void> {
  const { workspace } = services;
  const { provider, ask } = SEARCHES[queue.search];
  const source = (await usableProviders(services, queue.tenantId)).find(
    ({ name }) => name === provider,
  );
  const asker = askerOf(services);
  const now = Date.now();
  if (!source || asker.limiterOf(source).nextCallAt(now, { share: SHARE_OF_RATE }) > now) return;

  const question = await workspace
    .selectFrom('lookAlikeQuestions')
    .selectAll()
    .where((where) => where.and(queue))
    .where('dueAt', '<=', now)
    .orderBy('rank')
    .limit(1)
    .executeTakeFirst();
  if (!question) return;

  const outcome = await ask(services, source, question);
  // Left as it is, it is asked again after the restart.
  if (asker.stopping.signal.aborted) return;
  await workspace.transaction().execute(async (db) => {
    await db
      .updateTable('lookAlikeQuestions')
      .set({ ...outcome, askedAt: now })
      .where((where) => where.and({ ...queue, subject: question.subject }))
      .execute();
    if (outcome.unread) await requestCatchUp(db);
  });
}

export async function startSearching(services: Services): Promise<(() => Promise<void>) | void> {
  if (services.config.offline) return;
  const underWay = new Map<string, Promise<unknown>>();

  function start(id: string, work: () => Promise<void>): void {
    if (underWay.has(id)) return;
    const done = work().catch((error) => logError('Look-alikes could not be searched for', error));
    underWay.set(
      id,
      done.finally(() => underWay.delete(id)),
    );
  }

  async function look(): Promise<void> {
    const queues = await services.workspace
      .selectFrom('lookAlikeQuestions')
      .select(['tenantId', 'search'])
      .distinct()
      .where('dueAt', '<=', Date.now())
      .execute();
    for (const queue of queues) {
      start(`${queue.tenantId} ${queue.search}`, () => askNext(services, queue));
    }
  }

  const timer = setInterval(() => start('look', look), PACE_MS);
  return async () => {
    clearInterval(timer);
    askerOf(services).stopping.abort();
    while (underWay.size > 0) await Promise.all(underWay.values());
  };
}
