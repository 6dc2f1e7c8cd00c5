import type { dataRoutes, SourceRecord } from '#contract/routes/data/data.ts';
import { TEAM_SOURCE } from '#contract/terms/sources.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { type Caller, hasRole } from '#server/platform/auth/caller.ts';
import { forbidden, notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import {
  allSources,
  findSource,
  hideSource,
  saveReading,
  saveSettings,
  type Source,
  withSettings,
} from '#server/store/sources/sources.ts';
import { retentionJob } from './retention.ts';
import { removeSourceJob, reviseSourceJob } from './source-jobs.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** How many records people wrote into the team's source. No import has counted them. */
    countWritten?(services: Services, source: Source): Promise<number>;
  }
}

function mayEdit(caller: Caller, source: Source): boolean {
  if (source.shared) return caller.operator;
  return source.tenantId === caller.tenantId && hasRole(caller, 'admin');
}

async function countWritten(services: Services, source: Source): Promise<number> {
  let records = 0;
  for (const module of services.modules) {
    records += (await module.countWritten?.(services, source)) ?? 0;
  }
  return records;
}

async function sourceRecords(services: Services, caller: Caller): Promise<SourceRecord[]> {
  const sources = (await allSources(services.workspace)).filter(
    ({ tenantId, shared }) => shared || tenantId === caller.tenantId,
  );
  const allTotals = await services.sightings.sourceTotals();
  const team = sources.find(
    (each) => each.name === TEAM_SOURCE && each.tenantId === caller.tenantId,
  );
  const teamRecords = team ? await countWritten(services, team) : 0;
  return sources.map((source) => {
    const totals = allTotals.find((each) => each.source === source.id);
    return {
      ...source,
      timeZone: source.reading.timeZone ?? null,
      dateOrder: source.reading.dateOrder ?? null,
      columns: source.reading.columns ?? null,
      editable: mayEdit(caller, source),
      records: totals?.records ?? (source.id === team?.id ? teamRecords : 0),
      firstSeen: isoOrNull(totals?.firstSeen),
      lastSeen: isoOrNull(totals?.lastSeen),
      updatedAt: isoOrNull(totals?.updatedAt),
    };
  });
}

export async function editableSource(
  services: Services,
  caller: Caller,
  id: number,
): Promise<SourceRecord> {
  const source = (await sourceRecords(services, caller)).find((each) => each.id === id);
  if (!source) throw notFound(`Source ${id}`);
  if (!source.editable) throw forbidden('Only the operator may change a shared source.');
  return source;
}

export const sourceHandlers = {
  async 'GET /api/v1/sources'({ services, caller, input }) {
    const sources = await sourceRecords(services, caller);
    return pageInMemory(sources, input, ({ name, kind }) => [name, kind]);
  },

  async 'POST /api/v1/sources/:id'({ services, caller, input }) {
    const { id, ...changes } = input;
    const before = await editableSource(services, caller, id);
    const source = { ...before, ...changes };
    if (source.shared !== before.shared && !caller.operator) {
      throw forbidden('Only the operator may share a source with other organizations.');
    }
    await services.workspace.transaction().execute(async (db) => {
      await saveSettings(db, id, source);
      const { timeZone, dateOrder, columns } = changes;
      const { reading = {} } = (await findSource(db, id)) ?? {};
      await saveReading(db, id, withSettings(reading, { timeZone, dateOrder, columns }));
      const detail = Object.entries(changes)
        .map(([field, value]) => `${field}: ${value}`)
        .join(', ');
      await audit(db, caller, { action: 'source.change', target: source.name, detail });
      await queueJob(db, reviseSourceJob, { id });
      if (changes.retentionDays) await queueJob(db, retentionJob, null);
    });
    return source;
  },

  async 'DELETE /api/v1/sources/:id'({ services, caller, input: { id } }) {
    const source = await editableSource(services, caller, id);
    await services.workspace.transaction().execute(async (db) => {
      await hideSource(db, id);
      const detail = `${source.records} records`;
      await audit(db, caller, { action: 'source.remove', target: source.name, detail });
      await queueJob(db, removeSourceJob, { id });
    });
    return { ...source, removing: true };
  },
} satisfies Partial<Handlers<typeof dataRoutes>>;
