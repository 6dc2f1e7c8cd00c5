import { sql } from 'kysely';
import { readValue } from '#contract/values/values.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import { logError } from '#server/platform/log.ts';
import { contactChoices } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { providers } from '#server/providers/registry.ts';
import { askerOf, type Reply } from './asker.ts';
import type { ProviderSource, SourceId } from './catalogue.ts';
import { withQueriesNoted } from './noted.ts';
import {
  MOST_ATTEMPTS,
  PRIORITIES,
  type Question,
  questionEvents,
  usableProviders,
} from './requests.ts';
import { spoolReply, storeAnswersJob } from './store-answers.ts';
import { findWithheld, mayOverride } from './withheld.ts';

/** Jobs queue questions from other threads, and only the table tells of those. */
const POLL_MS = 500;

/** The providers for which questions wait. It costs one probe each, however long the queues are. */
async function waitingQueues(db: WorkspaceDb): Promise<SourceId[]> {
  const names = JSON.stringify(providers.map(({ name }) => name));
  const tenantIds = JSON.stringify((await contactChoices(db)).map(({ tenantId }) => tenantId));
  const { rows } = await sql<SourceId>`
    select tenant.value as tenantId, listed.value as name
    from json_each(${tenantIds}) as tenant, json_each(${names}) as listed
    where exists (
      select 1 from answers
      where answers.tenantId = tenant.value and provider = listed.value and dueAt is not null
    )`.execute(db);
  return rows;
}

/** Works through the queued questions, each provider's by itself, so that none holds up another. */
export class Dispatcher {
  private readonly underWay = new Set<Promise<void>>();
  private dispatching: Promise<void> = Promise.resolve();
  private isWoken = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {}

  async start(): Promise<void> {
    const { workspace } = this.services;
    const cutOff = workspace.updateTable('answers').where('state', '=', 'asking');
    await cutOff.set({ state: 'queued', dueAt: Date.now() }).execute();
    const unstored = workspace.selectFrom('answers').select('id').where('state', '=', 'storing');
    if (await unstored.executeTakeFirst()) await queueJob(workspace, storeAnswersJob, null);
    questionEvents.on('queued', this.wake);
    this.timer = setInterval(this.wake, POLL_MS);
  }

  async stop(): Promise<void> {
    questionEvents.off('queued', this.wake);
    clearInterval(this.timer);
    askerOf(this.services).stopping.abort();
    await this.dispatching;
    await Promise.all(this.underWay);
  }

  private get isStopping(): boolean {
    return askerOf(this.services).stopping.signal.aborted;
  }

  private readonly wake = (): void => {
    if (this.isWoken || this.isStopping) return;
    this.isWoken = true;
    this.dispatching = this.dispatching
      .then(() => new Promise((resolve) => setImmediate(resolve)))
      .then(() => this.dispatch())
      .catch((error) => logError('Providers could not be asked', error));
  };

  private async dispatch(): Promise<void> {
    this.isWoken = false;
    const queues = await waitingQueues(this.services.workspace);
    for (const tenantId of new Set(queues.map((queue) => queue.tenantId))) {
      const usable = await usableProviders(this.services, tenantId);
      for (const queue of queues.filter((each) => each.tenantId === tenantId)) {
        const source = usable.find(({ name }) => name === queue.name);
        await (source ? this.startNext(source) : this.withdraw(queue));
      }
    }
  }

  /** The provider was switched off, or the contact level lowered, while these waited. */
  private async withdraw({ tenantId, name }: SourceId): Promise<void> {
    await this.services.workspace
      .deleteFrom('answers')
      .where((where) => where.and({ tenantId, provider: name }))
      .where('dueAt', 'is not', null)
      .execute();
  }

  private async startNext(source: ProviderSource): Promise<void> {
    const { workspace } = this.services;
    const asker = askerOf(this.services);
    const limiter = asker.limiterOf(source);
    if (!limiter.hasRoom(Date.now(), false)) return;
    const question = await workspace
      .selectFrom('answers')
      .selectAll()
      .where((where) => where.and({ tenantId: source.tenantId, provider: source.name }))
      .where('dueAt', '<=', Date.now())
      .orderBy('priority')
      .orderBy('id')
      .limit(1)
      .executeTakeFirst();
    if (!question || this.isStopping) return;
    const group = question.priority === PRIORITIES.person ? 'people' : 'background';
    if (!limiter.hasRoom(Date.now(), group === 'background')) return;

    const row = workspace.updateTable('answers').where('id', '=', question.id);
    await row.set({ state: 'asking', dueAt: null }).execute();
    limiter.underWay[group]++;
    asker.askedAt.set(question.id, Date.now());
    const work = this.ask(source, question)
      .catch(async (error) => {
        logError('An answer could not be kept', error);
        const message = 'Its answer could not be kept.';
        await row.set({ state: 'failed', message, answeredAt: Date.now() }).execute();
      })
      .catch((error) => logError('A failure could not be recorded', error))
      .finally(() => {
        limiter.underWay[group]--;
        asker.askedAt.delete(question.id);
        this.underWay.delete(work);
        this.wake();
      });
    this.underWay.add(work);
    this.wake();
  }

  private async ask(source: ProviderSource, question: Question): Promise<void> {
    const { services } = this;
    const subject = readValue(question.subject);
    // A report may have marked it since it was queued.
    const withheld = await findWithheld(services, question.tenantId, subject ? [subject] : []);
    if (!subject || !mayOverride(withheld.get(subject.text), source.kind, question.anyway === 1)) {
      await services.workspace.deleteFrom('answers').where('id', '=', question.id).execute();
      return;
    }
    // Discovery touches only approved assets, and too many of them to keep count of.
    const isNoted = source.kind === 'target' && question.priority !== PRIORITIES.discovery;
    const asked = isNoted ? withQueriesNoted(services.workspace, source) : source;
    const reply = await askerOf(services).ask(asked, subject, question.reason);
    // Left as it is, it is asked again after the restart.
    if (this.isStopping) return;
    await askerOf(services).recordHealth(source, reply);
    await this.keep(question, reply);
  }

  private async keep(question: Question, reply: Reply): Promise<void> {
    const { workspace, config } = this.services;
    const { state, message, items, retryAt } = reply;
    const attempts = question.attempts + 1;
    const ending = { message, attempts, records: items.length, answeredAt: Date.now() };
    const row = workspace.updateTable('answers').where('id', '=', question.id);
    const provider = providers.find(({ name }) => name === question.provider);
    if (items.length === 0 && !(state === 'empty' && provider?.keepsEmpty)) {
      const dueAt = attempts < MOST_ATTEMPTS ? retryAt : null;
      const succeededAt = state === 'empty' ? ending.answeredAt : question.succeededAt;
      await row.set({ ...ending, state, dueAt, succeededAt }).execute();
      return;
    }
    await spoolReply(config.dataDir, question.id, items);
    await row.set({ ...ending, state: 'storing' }).execute();
    await queueJob(workspace, storeAnswersJob, null);
  }
}
