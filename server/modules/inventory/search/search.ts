import { type RawBuilder, sql } from 'kysely';
import { ASSET_PRIORITIES, ASSET_STATES, ASSET_TYPES } from '#contract/terms/inventory.ts';
import { RULES } from '#server/modules/inventory/discovery/rules.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Condition } from './operators.ts';

type Search = Pick<
  Parsed<'POST /v1/globalinventory/search'>,
  'page' | 'size' | 'sort' | 'order' | 'mark'
>;

function rankIn(column: string, ranked: readonly string[]): RawBuilder<unknown> {
  const cases = ranked.map((value, rank) => sql`when ${sql.lit(value)} then ${sql.lit(rank)}`);
  return sql`case ${sql.ref(column)} ${sql.join(cases, sql` `)} end`;
}

const SORTS: Record<Search['sort'], RawBuilder<unknown>> = {
  name: sql`name`,
  type: rankIn('type', ASSET_TYPES),
  state: rankIn('state', ASSET_STATES),
  priority: rankIn('priority', ASSET_PRIORITIES.toReversed()),
  confidence: rankIn('rule', Object.keys(RULES).toReversed()),
  firstSeen: sql`firstSeen`,
  lastSeen: sql`lastSeen`,
};

/** A cursor is the id of the last asset served, so edits between pages neither repeat nor skip one. */
function readMark(mark: string): number {
  if (mark === '*') return 0;
  if (/^\d{1,15}$/.test(mark)) return Number(mark);
  throw invalid('The mark must be * or the mark of an earlier page.', 'mark');
}

/** One page of the assets that meet a condition, and whether more follow. */
export async function searchAssets(
  db: WorkspaceDb,
  condition: Condition,
  search: Search,
): Promise<{ assets: Asset[]; more: boolean }> {
  const { page, size, sort, order, mark } = search;
  // Only ids at first: those come from an index, without reading a row for each match.
  const matching = db
    .selectFrom('assets')
    .select('id')
    .where(condition)
    .limit(size + 1);
  const paged =
    mark === undefined
      ? matching
          .orderBy(SORTS[sort], order)
          .orderBy('name')
          .orderBy('id')
          .offset(page * size)
      : matching.where('id', '>', readMark(mark)).orderBy('id');
  const found = (await paged.execute()).map(({ id }) => id);
  const ids = found.slice(0, size);
  const rows = await db.selectFrom('assets').selectAll().where(oneOf('id', ids)).execute();
  const byId = new Map(rows.map((asset) => [asset.id, asset]));
  return { assets: ids.flatMap((id) => byId.get(id) ?? []), more: found.length > size };
}
