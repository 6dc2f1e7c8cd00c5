import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import type { IndicatorType, Tlp } from '#contract/terms/intel.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { ListRow } from './tables.ts';

/** What a list holds, as of its last refresh. */
export interface Summary {
  listed: number;
  held: number;
  leftOut: number;
  types: Partial<Record<IndicatorType, number>>;
  /** The strictest marking among the listed. */
  tlp: Tlp | null;
  /** The prefix lengths of the blocks that it holds or holds back. */
  prefixes: number[];
}

export interface List extends Omit<ListRow, 'rule' | 'summary'> {
  rule: ListRule;
  summary: Summary;
  /** Its entries have been worked out from its present rule. */
  isBuilt: boolean;
}

const EMPTY: Summary = { listed: 0, held: 0, leftOut: 0, types: {}, tlp: null, prefixes: [] };

function toList(row: ListRow): List {
  return {
    ...row,
    rule: JSON.parse(row.rule) as ListRule,
    summary: row.summary ? (JSON.parse(row.summary) as Summary) : EMPTY,
    isBuilt: row.builtRule === row.rule,
  };
}

/** By name. With no tenant, those of all tenants. */
export async function selectLists(
  db: WorkspaceDb,
  where: Partial<Pick<ListRow, 'id' | 'guid' | 'tenantId'>> = {},
): Promise<List[]> {
  const rows = db.selectFrom('lists').where((row) => row.and({ ...where, deleted: 0 }));
  return (await rows.selectAll().orderBy('name').execute()).map(toList);
}

export async function findList(
  db: WorkspaceDb,
  { tenantId }: { tenantId: number },
  guid: string,
): Promise<List> {
  const [list] = await selectLists(db, { tenantId, guid });
  if (!list) throw notFound(`The list ${guid}`);
  return list;
}

export function drawsOnEverything({ sources, articles, profiles, projects }: ListRule): boolean {
  return [sources, articles, profiles, projects].every(({ length }) => length === 0);
}

export function needsScores({ minScore, maxSize }: ListRule): boolean {
  return minScore !== null || maxSize !== null;
}
