import type { LiveSourceRecord } from '#contract/routes/data/live.ts';
import type { Health } from '#contract/terms/live.ts';
import { HOUR_MS } from '#contract/time.ts';
import { type Caller, hasRole } from '#server/platform/auth/caller.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { type Contact, contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import {
  everyHoursOf,
  type FeedSource,
  isProvider,
  keyOf,
  lacksKey,
  type LiveSource,
  liveSourcesOf,
  perMinuteOf,
} from './catalogue.ts';

/** A feed is stale once it has missed this many updates. */
const MISSED_RUNS = 2;

export function staleTimeOf(feed: FeedSource, lastSuccessAt: number): number {
  return lastSuccessAt + (MISSED_RUNS + 1) * everyHoursOf(feed) * HOUR_MS;
}

export function healthOf(services: Services, source: LiveSource, contact: Contact): Health {
  const { running, error, lastSuccessAt } = source.stored;
  if (!source.enabled) return 'off';
  if (lacksKey(services, source)) return 'needs-key';
  if (source.kind !== 'folder' && whyNoContact(contact, source.kind)) return 'held';
  if (running) return 'running';
  if (error) return 'failing';
  if (!lastSuccessAt) return 'unused';
  if (source.kind !== 'feed') return 'ok';
  return Date.now() > staleTimeOf(source, lastSuccessAt) ? 'stale' : 'ok';
}

export async function sourceRecords(
  services: Services,
  caller: Caller,
): Promise<LiveSourceRecord[]> {
  const contact = await contactOf(services, caller.tenantId);
  const queues = await services.workspace
    .selectFrom('answers')
    .select(({ fn }) => ['provider', fn.countAll<number>().as('waiting')])
    .where('tenantId', '=', caller.tenantId)
    .where('dueAt', 'is not', null)
    .groupBy('provider')
    .execute();

  return (await liveSourcesOf(services, caller.tenantId)).map((source) => {
    const { name, kind, service, enabled, stored } = source;
    const health = healthOf(services, source, contact);
    const isScheduled = kind === 'feed' && !['off', 'needs-key', 'held'].includes(health);
    return {
      name,
      kind,
      enabled,
      health,
      label: service.label,
      description: service.description,
      website: service.website,
      custom: Boolean(stored.added),
      terms: service.terms ?? null,
      termsAcceptedBy: stored.termsAcceptedBy ?? null,
      key: service.key ? { ...service.key, saved: keyOf(services, source) !== '' } : null,
      // A feed's address can hold a token.
      address: hasRole(caller, 'admin') ? source.address : null,
      perMinute: isProvider(source) ? perMinuteOf(source) : null,
      everyHours: source.kind === 'feed' ? everyHoursOf(source) : null,
      waiting: queues.find(({ provider }) => provider === name)?.waiting ?? 0,
      progress: stored.running && stored.progress ? JSON.parse(stored.progress) : null,
      lastSuccessAt: isoOrNull(stored.lastSuccessAt),
      lastResult: stored.lastResult ?? null,
      nextRunAt: isScheduled ? isoOrNull(stored.nextRunAt) : null,
      error: stored.error ?? null,
      errorAt: isoOrNull(stored.errorAt),
    };
  });
}
