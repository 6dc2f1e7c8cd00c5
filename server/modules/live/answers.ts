import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { askerOf } from './asker.ts';
import { isProvider, lacksKey, liveSourcesOf, type ProviderSource } from './catalogue.ts';
import { isAbout, PRIORITIES, type Question, questionsAbout } from './requests.ts';

/** When a waiting question's turn will come. Null if it is not waiting, or its turn is now. */
async function expectedAt(
  services: Services,
  source: ProviderSource,
  question: Question,
): Promise<number | null> {
  const { id, tenantId, provider, priority, dueAt } = question;
  if (dueAt === null) return null;
  const { ahead } = await services.workspace
    .selectFrom('answers')
    .select(({ fn }) => fn.countAll<number>().as('ahead'))
    .where((where) => where.and({ tenantId, provider }))
    .where('dueAt', 'is not', null)
    .where(({ eb, refTuple, tuple }) => eb(refTuple('priority', 'id'), '<', tuple(priority, id)))
    .executeTakeFirstOrThrow();
  const now = Date.now();
  const share = priority === PRIORITIES.person ? 1 : 0.5;
  const turn = Math.max(
    dueAt,
    askerOf(services).limiterOf(source).nextCallAt(now, { ahead, share }),
  );
  return turn > now ? turn : null;
}

/** The state of each provider that is on and takes such a value. It asks none of them. */
export async function answersAbout(
  services: Services,
  tenantId: number,
  value: Value,
): Promise<ProviderAnswer[]> {
  const contact = await contactOf(services, tenantId);
  const pairings = (await liveSourcesOf(services, tenantId))
    .filter(isProvider)
    .flatMap((source) => {
      const subject = source.enabled && source.service.subjectOf(hostOrSelf(value));
      return subject ? [{ source, subject }] : [];
    });
  const subjects = pairings.map(({ subject }) => subject);
  const questions = await questionsAbout(services.workspace, tenantId, subjects);

  const answers: ProviderAnswer[] = [];
  for (const pairing of pairings) {
    const { source, subject } = pairing;
    const question = questions.find((each) => isAbout(each, pairing));
    const turn = question ? await expectedAt(services, source, question) : null;
    // Once its pause is over, a rate-limited question is simply waiting again.
    const isNext = question && question.dueAt !== null && turn === null;
    const needsKey = lacksKey(services, source);
    const unasked = needsKey ? 'needs-key' : 'not-asked';
    const whyNotAsked = needsKey ? 'No key is saved.' : whyNoContact(contact, source.kind);
    answers.push({
      provider: source.name,
      label: source.service.label,
      touches: source.kind === 'target',
      topics: source.service.topics,
      subject,
      state: isNext ? 'queued' : (question?.state ?? unasked),
      message: question ? question.message : whyNotAsked,
      records: question?.records ?? 0,
      answeredAt: isoOrNull(question?.answeredAt),
      succeededAt: isoOrNull(question?.succeededAt),
      expectedAt: isoOrNull(turn),
    });
  }
  return answers;
}
