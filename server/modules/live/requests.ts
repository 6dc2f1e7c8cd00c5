import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import type { Topic } from '#contract/terms/live.ts';
import { DAY_MS } from '#contract/time.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { confirmedKeys } from '#server/modules/inventory/asset-facts.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { keyText, valueKey } from '#server/records/keys.ts';
import { isProvider, lacksKey, liveSourcesOf, type ProviderSource } from './catalogue.ts';
import { findWithheld, mayOverride } from './withheld.ts';

/** People come before monitors, and monitors before discovery. */
export const PRIORITIES = { person: 0, monitor: 1, discovery: 2 } as const;

/** How often a question is put before it is left as failed. */
export const MOST_ATTEMPTS = 3;

export type Question = Selectable<WorkspaceTables['answers']>;

export interface AnswerRequest {
  tenantId: number;
  values: readonly Value[];
  priority: keyof typeof PRIORITIES;
  /** For the log of what left. */
  reason: string;
  topics?: readonly Topic[];
  /** Narrows the providers further. */
  only?(source: ProviderSource): boolean;
  /** Touching was opted into. Confirmed own assets and opted-in vendors' need no such word. */
  touch?: boolean;
  /** A person wants even a withheld value sent. */
  anyway?: boolean;
  /** An answer stands for this long, instead of the provider's own time. */
  freshMs?: number;
}

/** Lets the dispatcher on this thread start at once instead of at its next look at the table. */
export const questionEvents = new EventEmitter<{ queued: [] }>().setMaxListeners(0);

const VALUES_A_TURN = 50;
/** What is no whole answer is not cached, only spared being asked again at every reload. */
const REST_MS = { failed: 60_000, cutShort: 10 * 60_000 };

/** The providers that are on, have their key, and are allowed by the contact level. */
export async function usableProviders(
  services: Services,
  tenantId: number,
): Promise<ProviderSource[]> {
  return untilWrite(services.workspace, `providers ${tenantId}`, async () => {
    const contact = await contactOf(services, tenantId);
    if (whyNoContact(contact, 'provider')) return [];
    return (await liveSourcesOf(services, tenantId))
      .filter(isProvider)
      .filter((source) => source.enabled && !lacksKey(services, source))
      .filter((source) => !whyNoContact(contact, source.kind));
  });
}

/** The vendors whose assets an admin has allowed to be touched. */
export async function touchedVendorIds(db: WorkspaceDb, tenantId: number): Promise<number[]> {
  const rows = await db
    .selectFrom('touchedVendors')
    .select('vendorId')
    .where('tenantId', '=', tenantId)
    .execute();
  return rows.map(({ vendorId }) => vendorId);
}

async function touchable(db: WorkspaceDb, tenantId: number, values: Value[]): Promise<Set<string>> {
  const vendorIds = await touchedVendorIds(db, tenantId);
  const keys = await confirmedKeys(db, tenantId, values.map(valueKey), vendorIds);
  return new Set(keys.map(keyText));
}

function isDue(known: Question, source: ProviderSource, request: AnswerRequest): boolean {
  const { state, dueAt, priority, answeredAt } = known;
  if (state === 'asking' || state === 'storing') return false;
  if (dueAt !== null) return PRIORITIES[request.priority] < priority;
  const freshMs = request.freshMs ?? source.service.freshMs ?? DAY_MS;
  const age = Date.now() - (answeredAt ?? 0);
  if (state === 'found' || state === 'empty') return age >= freshMs;
  return age >= Math.min(freshMs, state === 'cut-short' ? REST_MS.cutShort : REST_MS.failed);
}

export interface Pairing {
  source: ProviderSource;
  subject: string;
}

async function allowedPairings(
  services: Services,
  request: AnswerRequest,
  sources: ProviderSource[],
): Promise<Pairing[]> {
  const { tenantId, values, touch = false, anyway = false } = request;
  const withheld = await findWithheld(services, tenantId, values);
  const ours = await touchable(services.workspace, tenantId, values.map(hostOrSelf));
  return values.flatMap((value) => {
    const host = hostOrSelf(value);
    return sources.flatMap((source) => {
      const subject = source.service.subjectOf(host);
      const mayTouch = source.kind === 'provider' || touch || ours.has(host.text);
      const maySend = mayOverride(withheld.get(value.text), source.kind, anyway);
      return subject && mayTouch && maySend ? [{ source, subject }] : [];
    });
  });
}

export function questionsAbout(
  db: WorkspaceDb,
  tenantId: number,
  subjects: string[],
): Promise<Question[]> {
  const ofTenant = db.selectFrom('answers').selectAll().where('tenantId', '=', tenantId);
  return ofTenant.where(oneOf('subject', subjects)).execute();
}

export function isAbout(question: Question, { source, subject }: Pairing): boolean {
  return question.provider === source.name && question.subject === subject;
}

async function enqueue(db: WorkspaceDb, request: AnswerRequest, all: Pairing[]): Promise<void> {
  const { tenantId, reason } = request;
  const subjects = all.map(({ subject }) => subject);
  const known = await questionsAbout(db, tenantId, subjects);
  const due = all.filter((pairing) => {
    const question = known.find((each) => isAbout(each, pairing));
    return !question || isDue(question, pairing.source, request);
  });
  if (due.length === 0) return;

  const asking = {
    state: 'queued' as const,
    dueAt: Date.now(),
    priority: PRIORITIES[request.priority],
    anyway: bit(request.anyway ?? false),
    attempts: 0,
    message: null,
    reason,
  };
  await db
    .insertInto('answers')
    .values(
      due.map(({ source, subject }) => ({ ...asking, tenantId, provider: source.name, subject })),
    )
    .onConflict((existing) =>
      existing.doUpdateSet(asking).where('state', 'not in', ['asking', 'storing']),
    )
    .execute();
  questionEvents.emit('queued');
}

/**
 * Queues the questions that are allowed and whose answers no longer stand. It works on any thread
 * and does not wait for them. Returns every allowed pairing, queued or not.
 */
export async function requestAnswers(
  services: Services,
  request: AnswerRequest,
): Promise<Pairing[]> {
  const { tenantId, topics, only = () => true } = request;
  const sources = (await usableProviders(services, tenantId))
    .filter(({ service }) => topics?.some((topic) => service.topics.includes(topic)) ?? true)
    .filter(only);
  if (sources.length === 0) return [];

  const pairings: Pairing[] = [];
  for (const values of chunksOf(request.values, VALUES_A_TURN)) {
    const allowed = await allowedPairings(services, { ...request, values }, sources);
    await enqueue(services.workspace, request, allowed);
    pairings.push(...allowed);
    await nextTurn();
  }
  return pairings;
}
