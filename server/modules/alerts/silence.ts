import { pages } from '#contract/pages.ts';
import { DAY_MS, toPlainTime } from '#contract/time.ts';
import { everyHoursOf, liveSourcesOf } from '#server/modules/live/catalogue.ts';
import { healthOf, staleTimeOf } from '#server/modules/live/health.ts';
import { contactOf } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { type NewAlert, raiseAlerts } from './raise.ts';

const SENSOR_SILENCE_MS = DAY_MS;

/** Each silence is one occasion, named by when it began. */
function silenceAlert(kind: 'sensor' | 'feed', tenantId: number, name: string, since: number) {
  return {
    tenantId,
    kind,
    occasion: `${kind} ${name} ${since}`,
    subject: name,
    content: 'text',
    before: [`Last data at ${toPlainTime(since)} UTC`],
    sources: [],
    seenAt: since,
  } satisfies Partial<NewAlert>;
}

function silentSensorAlert(tenantId: number, name: string, since: number): NewAlert {
  return {
    ...silenceAlert('sensor', tenantId, name, since),
    change: 'sensor_silent',
    title: `The sensor ${name} has gone silent`,
    after: ['Nothing for more than a day'],
    link: pages.data('sources'),
  };
}

/** Only a source with a sensor key or a watched folder is expected to keep sending. */
async function silentSensors({ workspace, sightings }: Services, now: number): Promise<NewAlert[]> {
  const keyed = workspace
    .selectFrom('apiKeys')
    .select('sourceId')
    .where('sourceId', 'is not', null);
  const sensors = await workspace
    .selectFrom('sources')
    .leftJoin('liveSources as live', (join) =>
      join.onRef('live.tenantId', '=', 'sources.tenantId').onRef('live.name', '=', 'sources.name'),
    )
    .select(['sources.id', 'sources.tenantId', 'sources.name'])
    .where((where) => where.and({ demo: 0, removing: 0 }))
    .where((where) =>
      where.or([where('sources.id', 'in', keyed), where.and({ added: 'folder', enabled: 1 })]),
    )
    .execute();
  if (sensors.length === 0) return [];

  const totals = await sightings.sourceTotals();
  return sensors.flatMap(({ id, tenantId, name }) => {
    const since = totals.find(({ source }) => source === id)?.updatedAt;
    return since && now - since > SENSOR_SILENCE_MS ? silentSensorAlert(tenantId, name, since) : [];
  });
}

async function staleFeeds(services: Services, tenantId: number, now: number): Promise<NewAlert[]> {
  const contact = await contactOf(services, tenantId);
  return (await liveSourcesOf(services, tenantId)).flatMap((source) => {
    const { lastSuccessAt, error } = source.stored;
    if (source.kind !== 'feed' || !lastSuccessAt) return [];
    const isExpected = ['stale', 'failing'].includes(healthOf(services, source, contact));
    if (!isExpected || now <= staleTimeOf(source, lastSuccessAt)) return [];
    const { label } = source.service;
    return {
      ...silenceAlert('feed', tenantId, label, lastSuccessAt),
      change: 'feed_stale',
      title: `The feed ${label} is stale`,
      after: [error ?? `It should update every ${everyHoursOf(source)} hours`],
      link: pages.data('live'),
    };
  });
}

export async function alertOnSilence(services: Services): Promise<void> {
  const { workspace } = services;
  const now = Date.now();
  const alerts = await silentSensors(services, now);
  const fed = workspace.selectFrom('liveSources').select('tenantId').distinct();
  for (const { tenantId } of await fed.where('lastSuccessAt', 'is not', null).execute()) {
    alerts.push(...(await staleFeeds(services, tenantId, now)));
  }
  if (alerts.length > 0) await workspace.transaction().execute((db) => raiseAlerts(db, alerts));
}
