import { sql, type SqlBool } from 'kysely';
import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import type { Priority } from '#contract/terms/findings.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { EvidenceLine } from '#server/modules/attack-surface/evaluation/assess.ts';
import { toReachRecord, upgradeOf } from '#server/modules/attack-surface/findings/advice.ts';
import type { Policy } from '#server/modules/attack-surface/findings/policy.ts';
import { isOwnedBy } from '#server/modules/attack-surface/owners/owners.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import { contains, countRows, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { PageRequest } from '#server/platform/http/paging.ts';
import { isStale, type Paged } from './rows.ts';

export interface GroupFilters {
  kind: 'insight' | 'fix';
  key?: string | undefined;
  priority?: Priority | undefined;
  overdue?: boolean | undefined;
  component?: string | undefined;
  filter?: string | undefined;
  owner?: string | undefined;
  /** Only those of this user and of their teams. */
  userId?: number | undefined;
}

type Sort = 'urgency' | 'asset' | 'findings' | 'lastSeen' | 'firstSeen' | 'dueAt';

const EXAMPLES = 3;
const SORTED_BY = { asset: 'assetName', urgency: 'rank' } as const;

function matchingGroups(db: WorkspaceDb, { tenantId, vendorId }: Surface, filters: GroupFilters) {
  const { kind, key, priority, overdue, component, filter, owner, userId } = filters;
  const groupsOf = (of: GroupFilters['kind'] | 'component') =>
    db.selectFrom('findingGroups').where((where) => where.and({ tenantId, vendorId, kind: of }));

  let query = groupsOf(kind);
  if (key) query = query.where('key', '=', key);
  if (priority) query = query.where('priority', '=', priority);
  if (overdue !== undefined) query = query.where('dueAt', overdue ? '<' : '>=', Date.now());
  if (owner) query = query.where(sql<SqlBool>`owner = ${owner} collate nocase`);
  if (userId) query = query.where(isOwnedBy(db, 'owner', userId));
  if (filter) {
    const columns = kind === 'fix' ? ['assetName', 'key', 'owner'] : ['assetName'];
    query = query.where((where) => where.or(columns.map((column) => contains(column, filter))));
  }
  if (!component) return query;
  const uses = groupsOf('component').select(['assetId', 'fix']).where('key', '=', component);
  return query.where(({ eb, refTuple }) =>
    eb(refTuple('assetId', 'key'), 'in', uses.$asTuple('assetId', 'fix')),
  );
}

export function countGroups(
  db: WorkspaceDb,
  surface: Surface,
  filters: GroupFilters,
): Promise<number> {
  return countRows(matchingGroups(db, surface, filters));
}

/** Observations (an insight on an asset) or fixes (a task on an asset), a page at a time. */
export async function listGroups(
  db: WorkspaceDb,
  surface: Surface,
  options: GroupFilters & PageRequest<Sort>,
): Promise<Paged<Omit<Fix, 'fix'> & { key: string }>> {
  const { kind, page, size, sort, order } = options;
  const matching = matchingGroups(db, surface, options);
  const shown = matching
    .select(['assetId', 'key'])
    .orderBy(sort === 'asset' || sort === 'urgency' ? SORTED_BY[sort] : sort, order)
    .orderBy('assetName')
    .orderBy('key')
    .limit(size)
    .offset(page * size);
  // Only the keys are sorted, which the indexes alone can give.
  const keys = await shown.execute();
  const assetIds = keys.map(({ assetId }) => assetId);
  const stored = db.selectFrom('findingGroups').selectAll().where(oneOf('assetId', assetIds));
  const groups = groupBy(
    await stored.where('kind', '=', kind).execute(),
    (row) => `${row.assetId} ${row.key}`,
  );

  const members = await db
    .selectFrom('surfaceAssets as asset')
    .crossJoin('findings')
    .whereRef('findings.assetId', '=', 'asset.id')
    .select(['assetId', 'uuid', 'type', 'insight', 'fix', 'title', 'evidence'])
    .select(['policy', 'reach', 'fixedIn', 'safeFrom', 'lastAffected'])
    .where(oneOf('asset.id', assetIds))
    .where('status', '=', 'open')
    .orderBy('rank', 'desc')
    .orderBy('subject')
    .execute();
  const membersOf = groupBy(members, (member) => `${member.assetId} ${member[kind]}`);

  const results = keys.flatMap(({ assetId, key }) => {
    const [group] = groups.get(`${assetId} ${key}`) ?? [];
    const findings = membersOf.get(`${assetId} ${key}`);
    if (!group || !findings) return [];
    const [{ uuid, type, evidence, policy, reach }] = findings;
    return {
      ...group,
      ...upgradeOf(findings),
      criticality: policy ? (JSON.parse(policy) as Policy).criticality : 'NONE',
      reach: toReachRecord(reach),
      asset: { uuid, type, name: group.assetName },
      examples: findings.slice(0, EXAMPLES).map(({ title }) => title),
      detail: (JSON.parse(evidence) as EvidenceLine[])[0]?.[0] ?? '',
      knownExploited: group.exploited === 1,
      firstSeen: toIsoTime(group.firstSeen),
      lastSeen: toIsoTime(group.lastSeen),
      stale: isStale(group.lastSeen),
      dueAt: toIsoTime(group.dueAt),
    };
  });
  return { total: await countRows(matching), results };
}
