import type { LookAlikeSearchRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import { LOOK_ALIKE_SEARCHES } from '#contract/terms/look-alikes.ts';
import { latest } from '#contract/time.ts';
import { type LiveSource, requireLiveSource } from '#server/modules/live/catalogue.ts';
import { healthOf } from '#server/modules/live/health.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { newDomains } from '#server/providers/feeds/reference.ts';
import { SEARCHES } from './searcher.ts';

type Status = Omit<LookAlikeSearchRecord, 'search'>;

/** Single names often fail to resolve. When this many do in a row, the resolver is at fault. */
const FAILURES_IN_A_ROW = 5;

async function statusOfQuestions(
  db: WorkspaceDb,
  tenantId: number,
  search: Question['search'],
): Promise<Status> {
  const questions = await db
    .selectFrom('lookAlikeQuestions')
    .select(['subject', 'dueAt', 'error', 'answeredAt'])
    .where((where) => where.and({ tenantId, search }))
    .orderBy('askedAt', 'desc')
    .execute();
  const waiting = questions.filter(({ dueAt }) => dueAt <= Date.now()).length;
  const lastAt = isoOrNull(latest(questions.map(({ answeredAt }) => answeredAt)));

  const failed = questions.find(({ error }) => error);
  const isFailing =
    search === 'certificates' || questions.slice(0, FAILURES_IN_A_ROW).every(({ error }) => error);
  if (failed && isFailing) {
    return { health: 'failing', message: `${failed.subject}: ${failed.error}`, waiting, lastAt };
  }
  const idle = lastAt ? 'ok' : 'unused';
  return { health: waiting > 0 ? 'running' : idle, message: null, waiting, lastAt };
}

export async function describeSearches(
  services: Services,
  tenantId: number,
): Promise<LookAlikeSearchRecord[]> {
  const contact = await contactOf(services, tenantId);

  function statusOfSource(source: LiveSource): Status {
    const { kind, service, enabled, stored } = source;
    const idle = { waiting: 0, lastAt: null };
    const refusal = kind !== 'folder' && whyNoContact(contact, kind);
    if (refusal) return { ...idle, health: 'held', message: refusal };
    if (!enabled) return { ...idle, health: 'off', message: `“${service.label}” is switched off.` };
    const health = healthOf(services, source, contact);
    return {
      health,
      message: stored.error ?? null,
      waiting: 0,
      lastAt: isoOrNull(stored.lastSuccessAt),
    };
  }

  const described: LookAlikeSearchRecord[] = [];
  for (const search of LOOK_ALIKE_SEARCHES) {
    const name = search === 'new-domains' ? newDomains.name : SEARCHES[search].provider;
    let status = statusOfSource(await requireLiveSource(services, { tenantId, name }));
    if (search !== 'new-domains' && status.health !== 'held' && status.health !== 'off') {
      status = await statusOfQuestions(services.workspace, tenantId, search);
    }
    described.push({ search, ...status });
  }
  return described;
}
