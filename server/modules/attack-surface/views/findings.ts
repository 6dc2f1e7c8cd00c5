import { sql } from 'kysely';
import type { Finding } from '#contract/routes/attack-surface/findings.ts';
import {
  type Certainty,
  FINDING_STATUSES,
  type FindingStatus,
  type Priority,
} from '#contract/terms/findings.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import type {
  EvidenceLine,
  StoredComponent,
} from '#server/modules/attack-surface/evaluation/assess.ts';
import { toReachRecord } from '#server/modules/attack-surface/findings/advice.ts';
import { dueAt } from '#server/modules/attack-surface/findings/groups.ts';
import { readPastFixes } from '#server/modules/attack-surface/findings/history.ts';
import { readTriage } from '#server/modules/attack-surface/findings/store.ts';
import type {
  FindingRow,
  Surface,
  SurfaceAsset,
  TriageRow,
} from '#server/modules/attack-surface/tables.ts';
import { contains, countRows, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { PageRequest } from '#server/platform/http/paging.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { hostKey } from '#server/records/keys.ts';
import { isStale, type Paged } from './rows.ts';

export interface FindingFilters {
  status?: FindingStatus[];
  insight?: number;
  priority?: Priority;
  certainty?: Certainty;
  cve?: Value;
  asset?: string;
  fix?: string;
  notInLatestScan?: boolean;
  change?: 'new' | 'fixed';
  start?: number;
  end?: number;
  filter?: string;
}

type Sort = 'urgency' | 'asset' | 'title' | 'firstSeen' | 'lastSeen' | 'raisedAt';

async function assetIdsOf(
  db: WorkspaceDb,
  { tenantId, vendorId }: Surface,
  asset: string,
): Promise<number[]> {
  const key = hostKey(asset);
  const all = db.selectFrom('surfaceAssets').select(['id', 'tenantId', 'vendorId']);
  const byName = key ? await all.where((where) => where.and({ tenantId, key })).execute() : [];
  const found = [...byName, ...(await all.where('uuid', '=', asset).execute())];
  return found
    .filter((row) => row.tenantId === tenantId && row.vendorId === vendorId)
    .map(({ id }) => id);
}

/** The query comes wrapped, since a promise must not resolve to a query builder. */
async function matchingFindings(db: WorkspaceDb, surface: Surface, filters: FindingFilters) {
  const { tenantId, vendorId } = surface;
  const { insight, priority, certainty, cve, asset, fix, change, start, end, filter } = filters;
  const statuses = filters.status ?? (change ? FINDING_STATUSES : ['open' as const]);
  const scope = asset ? oneOf('assetId', await assetIdsOf(db, surface, asset)) : null;
  const equal = Object.entries({ insight, priority, certainty, cve: cve?.text, fix });

  let query = db
    .selectFrom('findings')
    .where((where) => scope ?? where.and({ tenantId, vendorId }))
    .where('status', 'in', statuses)
    .where((where) =>
      where.and(Object.fromEntries(equal.filter(([, value]) => value !== undefined))),
    );
  const [from, to] = [start ?? 0, end ?? Number.MAX_SAFE_INTEGER];
  if (change === 'fixed') {
    const reopened = db
      .selectFrom('findingPeriods')
      .select('findingId')
      .where((where) => where.and({ tenantId, vendorId, isCurrent: 0 }))
      .where((where) => where.between('closedAt', from, to));
    query = query.where((where) =>
      where.or([where.between('closedAt', from, to), where('id', 'in', reopened)]),
    );
  } else if (start !== undefined || end !== undefined) {
    query = query.where((where) => where.between('raisedAt', from, to));
  }
  if (filters.notInLatestScan !== undefined) {
    query = query.where('missedAt', filters.notInLatestScan ? 'is not' : 'is', null);
  }
  if (filter) {
    const named = db.selectFrom('surfaceAssets').select('id').where(contains('name', filter));
    query = query.where((where) =>
      where.or([where('assetId', 'in', named), contains('title', filter)]),
    );
  }
  return { query };
}

function toDecision(triage: TriageRow | undefined): Finding['decision'] {
  if (!triage?.decision) return null;
  const { decision, reason, decidedBy, decidedAt, expiresAt } = triage;
  return {
    kind: decision,
    reason,
    by: decidedBy,
    at: toIsoTime(decidedAt),
    expiresAt: isoOrNull(expiresAt),
  };
}

function toHistory(row: FindingRow, triage: TriageRow | undefined): Finding['history'] {
  const markedBy = row.status === 'fixed' ? triage?.decidedBy : null;
  const periods = [
    ...readPastFixes(row.pastFixes).map((fix) => ({ ...fix, by: fix.mark?.by })),
    { openedAt: row.openedAt, fixedAt: row.superseded ? null : row.fixedAt, by: markedBy },
  ];
  const history: Finding['history'] = [];
  for (const { openedAt, fixedAt, by = null } of periods) {
    const event = history.length === 0 ? 'opened' : 'reopened';
    history.push({ event, at: toIsoTime(openedAt), by: null });
    if (fixedAt !== null) history.push({ event: 'fixed', at: toIsoTime(fixedAt), by });
  }
  return history;
}

function toFinding(
  row: FindingRow & Pick<SurfaceAsset, 'uuid' | 'name' | 'type'>,
  triage: TriageRow | undefined,
): Finding {
  const evidence = JSON.parse(row.evidence) as EvidenceLine[];
  return {
    ...row,
    asset: { uuid: row.uuid, name: row.name, type: row.type },
    component: (JSON.parse(row.components) as StoredComponent[])[0]?.[0] ?? null,
    knownExploited: row.exploited === 1,
    reach: toReachRecord(row.reach),
    firstSeen: toIsoTime(row.firstSeen),
    lastSeen: toIsoTime(row.lastSeen),
    stale: row.endedAt === null && isStale(row.lastSeen),
    raisedAt: toIsoTime(row.raisedAt),
    dueAt: toIsoTime(dueAt(row)),
    closedAt: isoOrNull(row.closedAt),
    history: toHistory(row, triage),
    notInLatestScan:
      row.missedAt === null
        ? null
        : { at: toIsoTime(row.missedAt), reason: row.missedBecause ?? '' },
    evidence: evidence.map(([detail, note, source, time]) => ({
      detail,
      note,
      source,
      lastSeen: toIsoTime(time),
    })),
    decision: toDecision(triage),
  };
}

export async function listFindings(
  db: WorkspaceDb,
  surface: Surface,
  options: FindingFilters & PageRequest<Sort>,
): Promise<Paged<Finding>> {
  const { page, size, sort, order } = options;
  const { query } = await matchingFindings(db, surface, options);
  // The plus keeps the planner from walking every finding in order to find one CVE's.
  const ref = sql.ref(sort === 'urgency' ? 'rank' : sort);
  const column = options.cve ? sql`+${ref}` : ref;
  // Only ids are sorted, which the index alone can give.
  const sorted =
    sort === 'asset'
      ? query.orderBy(
          (from) =>
            from
              .selectFrom('surfaceAssets')
              .select('name')
              .whereRef('surfaceAssets.id', '=', 'assetId'),
          order,
        )
      : query.orderBy(column, order);
  const ids = await sorted
    .select('id')
    .orderBy('assetId', order)
    .orderBy('id')
    .limit(size)
    .offset(page * size)
    .execute();

  const rows = await db
    .selectFrom('findings')
    .innerJoin('surfaceAssets as asset', 'asset.id', 'findings.assetId')
    .selectAll('findings')
    .select(['uuid', 'name', 'type'])
    .where(
      oneOf(
        'findings.id',
        ids.map(({ id }) => id),
      ),
    )
    .execute();
  const triageOf = await readTriage(db, rows);
  const byId = new Map(rows.map((row) => [row.id, toFinding(row, triageOf(row, row.subject))]));
  return { total: await countRows(query), results: ids.flatMap(({ id }) => byId.get(id) ?? []) };
}

export async function countByPriority(
  db: WorkspaceDb,
  surface: Surface,
  filters: FindingFilters,
): Promise<Record<Priority, number>> {
  const { query } = await matchingFindings(db, surface, filters);
  return query
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere('priority', '=', 'high').as('high'),
      fn.countAll<number>().filterWhere('priority', '=', 'medium').as('medium'),
      fn.countAll<number>().filterWhere('priority', '=', 'low').as('low'),
    ])
    .executeTakeFirstOrThrow();
}
