import { sql } from 'kysely';
import type { dataRoutes, SourceRecord } from '#contract/routes/data/data.ts';
import { TEAM_SOURCE } from '#contract/terms/sources.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { type Caller, hasRole } from '#server/platform/auth/caller.ts';
import { bit } from '#server/platform/db/sql.ts';
import { forbidden, notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { type Source, toSource } from '#server/store/sources/sources.ts';
import { removeSourceJob, reviseSourceJob } from './source-jobs.ts';

function mayEdit(caller: Caller, source: Source): boolean {
  if (source.shared) return caller.operator;
  return source.tenantId === caller.tenantId && hasRole(caller, 'admin');
}

/** The team's articles and their indicators come through no import, so no totals count them. */
async function countWritten({ reference }: Services, source: number): Promise<number> {
  const { records } = await reference
    .selectFrom('articles')
    .leftJoin('indicators', 'indicators.article', 'articles.id')
    .select(sql<number>`count(distinct articles.id) + count(indicators.id)`.as('records'))
    .where('articles.source', '=', source)
    .executeTakeFirstOrThrow();
  return records;
}

async function sourceRecords(services: Services, caller: Caller): Promise<SourceRecord[]> {
  const rows = await services.workspace
    .selectFrom('sources')
    .selectAll()
    .where((where) => where.or({ tenantId: caller.tenantId, shared: 1 }))
    .execute();
  const allTotals = await services.sightings.sourceTotals();
  const team = rows.find((row) => row.name === TEAM_SOURCE && row.tenantId === caller.tenantId);
  const teamRecords = team ? await countWritten(services, team.id) : 0;
  return rows.map(toSource).map((source) => {
    const totals = allTotals.find((each) => each.source === source.id);
    return {
      ...source,
      editable: mayEdit(caller, source),
      records: totals?.records ?? (source.id === team?.id ? teamRecords : 0),
      firstSeen: isoOrNull(totals?.firstSeen),
      lastSeen: isoOrNull(totals?.lastSeen),
      updatedAt: isoOrNull(totals?.updatedAt),
    };
  });
}

async function editableSource(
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
    const { vantage, contacts, shared, retentionDays } = source;
    if (shared !== before.shared && !caller.operator) {
      throw forbidden('Only the operator may share a source with other organizations.');
    }
    await services.workspace.transaction().execute(async (db) => {
      await db
        .updateTable('sources')
        .set({ vantage, contacts: bit(contacts), shared: bit(shared), retentionDays })
        .where('id', '=', id)
        .execute();
      const detail = Object.entries(changes)
        .map(([field, value]) => `${field}: ${value}`)
        .join(', ');
      await audit(db, caller, { action: 'source.change', target: source.name, detail });
      await queueJob(db, reviseSourceJob, { id });
    });
    return source;
  },

  async 'DELETE /api/v1/sources/:id'({ services, caller, input: { id } }) {
    const source = await editableSource(services, caller, id);
    // Hidden from every read at once; deleting its rows can take minutes.
    await services.workspace.transaction().execute(async (db) => {
      await db.updateTable('sources').set({ removing: 1 }).where('id', '=', id).execute();
      const detail = `${source.records} records`;
      await audit(db, caller, { action: 'source.remove', target: source.name, detail });
      await queueJob(db, removeSourceJob, { id });
    });
    return { ...source, removing: true };
  },
} satisfies Partial<Handlers<typeof dataRoutes>>;
