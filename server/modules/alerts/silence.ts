import { pages } from '#contract/pages.ts';
import { DAY_MS, toPlainTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { everyHoursOf, liveSourcesOf } from '#server/modules/live/catalogue.ts';
import { healthOf, staleTimeOf } from '#server/modules/live/health.ts';
import { selectKeys } from '#server/platform/auth/keys.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { contactOf } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { allSources, type Source } from '#server/store/sources/sources.ts';
import { stoppedReaderAlerts } from './list-alerts.ts';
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
async function silentSensors(
  services: Services,
  tenantId: number,
  sources: Source[],
  now: number,
): Promise<NewAlert[]> {
  const keys = await selectKeys(services.workspace, tenantId).execute();
  const folders = (await liveSourcesOf(services, tenantId))
    .filter(({ kind, enabled }) => kind === 'folder' && enabled)
    .map(({ name }) => name.toLowerCase());
  const sensors = sources
    .filter(({ demo, removing }) => !demo && !removing)
    .filter(
      ({ id, name }) =>
        keys.some(({ sourceId }) => sourceId === id) || folders.includes(name.toLowerCase()),
    );
  if (sensors.length === 0) return [];

  const totals = await services.sightings.sourceTotals();
  return sensors.flatMap(({ id, name }) => {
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
    const hours = everyHoursOf(source);
    return {
      ...silenceAlert('feed', tenantId, label, lastSuccessAt),
      change: 'feed_stale',
      title: `The feed ${label} is stale`,
      after: [error ?? `It should update every ${hours === 1 ? 'hour' : `${hours} hours`}`],
      link: pages.data('live'),
    };
  });
}

export async function alertOnSilence(services: Services): Promise<void> {
  const { workspace } = services;
  const now = Date.now();
  const sourcesOf = groupBy(await allSources(workspace), ({ tenantId }) => tenantId);
  const alerts = await stoppedReaderAlerts(workspace);
  for (const { id } of await allTenants(workspace)) {
    alerts.push(...(await silentSensors(services, id, sourcesOf.get(id) ?? [], now)));
    alerts.push(...(await staleFeeds(services, id, now)));
  }
  if (alerts.length > 0) await workspace.transaction().execute((db) => raiseAlerts(db, alerts));
}
