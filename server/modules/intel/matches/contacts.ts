import type { z } from 'zod';
import type { Output } from '#contract/routes.ts';
import type { matchRoutes } from '#contract/routes/intel/matches.ts';
import type { SightingWay } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { retentionJob } from '#server/modules/data/retention.ts';
import { keysOfHost } from '#server/modules/intel/events/selection.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import { keyText } from '#server/records/keys.ts';
import { describeSensors, ownSensors } from './sensors.ts';

type ContactQuery = z.output<(typeof matchRoutes)['GET /api/v1/contacts']['input']>;

const SORTS = { machine: 'subject', peer: 'value', way: 'attribute' } as const;

const BY_DAY =
  'No events are stored for part of this window, so contacts there are those of the whole day, with their month’s counts and times. Import the logs again to make them exact.';

/** Only ever from the tenant's own sensors: sharing a source does not share its contacts. */
export async function listContacts(
  intel: IntelView,
  query: ContactQuery,
): Promise<Output<'GET /api/v1/contacts'>> {
  const sensors = ownSensors(intel);
  const { start, end, filter, sort, order, page, size } = query;

  const found = await intel.services.sightings.contacts(
    {
      sources: sensors.ids,
      side: query.as === 'machine' ? 'subject' : 'value',
      keys: keysOfHost(query.query, query.subdomains),
      attributes: query.way && [query.way],
    },
    {
      start,
      end,
      contains: filter,
      sort: sort === 'machine' || sort === 'peer' || sort === 'way' ? SORTS[sort] : sort,
      order,
      page,
      size,
    },
  );
  return {
    total: found.total,
    firstSeen: isoOrNull(found.firstSeen),
    lastSeen: isoOrNull(found.lastSeen),
    exact: !found.isByDay,
    note: found.isByDay ? BY_DAY : null,
    sensors: await describeSensors(intel),
    results: found.records.map((record) => ({
      machine: keyText(record.subject),
      way: record.attribute as SightingWay,
      peer: keyText(record.value),
      firstSeen: toIsoTime(record.firstSeen),
      lastSeen: toIsoTime(record.lastSeen),
      count: record.count,
      exact: !record.isByDay,
      sources: sensors.namesOf(record.sources),
    })),
  };
}

export async function contactRetention(db: WorkspaceDb, tenantId: number): Promise<number | null> {
  const setting = db.selectFrom('contactRetention').select('days').where('tenantId', '=', tenantId);
  return (await setting.executeTakeFirst())?.days ?? null;
}

export function setContactRetention(
  workspace: WorkspaceDb,
  actor: Actor,
  days: number | null,
): Promise<void> {
  const { tenantId } = actor;
  return workspace.transaction().execute(async (db) => {
    await db.deleteFrom('contactRetention').where('tenantId', '=', tenantId).execute();
    if (days !== null) {
      await db.insertInto('contactRetention').values({ tenantId, days }).execute();
      await queueJob(db, retentionJob, null);
    }
    const detail = days === null ? 'no limit' : `${days} days`;
    await audit(db, actor, { action: 'contacts.retention', target: 'Contacts', detail });
  });
}
