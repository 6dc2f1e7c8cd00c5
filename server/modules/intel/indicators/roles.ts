import { sql, type SqlBool } from 'kysely';
import type { IndicatorType, ValueRole } from '#contract/terms/intel.ts';
import { readIndicator } from '#server/importers/intel/indicator-values.ts';
import { editAndAudit } from '#server/modules/intel/audited-edit.ts';
import { type IntelView, isAccused } from '#server/modules/intel/intel-view.ts';
import { describeTargets } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { invalid } from '#server/platform/errors.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { placeIndicator } from './keys.ts';

/** Sets the role of values in an article, for the caller's tenant. The article need not be stored yet. */
export async function decideRoles(
  intel: IntelView,
  caller: Caller,
  { guid, title }: { guid: string; title: string },
  values: readonly TypedValue[],
  role: ValueRole,
): Promise<void> {
  const decision = { tenantId: intel.tenantId, guid, title, role, decidedAt: Date.now() };
  const target = describeTargets(values.map(({ value }) => value));
  const entry = { action: 'article.role', target, detail: `${role} in ${title}` };
  await editAndAudit(intel, caller, entry, async (db) => {
    for (const chunk of chunksOf(values)) {
      const rows = chunk.map((each) => ({
        ...decision,
        key: placeIndicator(each).key,
        value: each.value,
      }));
      await db.replaceInto('roleDecisions').values(rows).execute();
    }
  });
}

/** The values of an article that these texts stand for, defanged or not. Each has to be there. */
export async function valuesInArticle(
  { db }: IntelView,
  article: number,
  texts: readonly string[],
): Promise<TypedValue[]> {
  const spellings = texts.map((text) => [text, readIndicator(text)?.value ?? text]);
  const held = await db
    .selectFrom('indicators')
    .select(['type', 'value'])
    .where('article', '=', article)
    .where(oneOf('value', spellings.flat()))
    .execute();

  const found = new Set(held.map(({ value }) => value));
  const missing = spellings.find((each) => !each.some((text) => found.has(text)));
  if (missing) throw invalid(`The article does not name "${missing[0]?.slice(0, 80)}"`, 'values');
  return held;
}

/** Context, with its article. Two indexes find it, so the accused are never read. */
export function contextValues(intel: IntelView) {
  const candidates = sql<SqlBool>`indicators.id in (
    select id from indicators indexed by contextValues where context is not null
    union all
    select held.id from roleDecisions as decision
    cross join indicators as held on held.key = decision.key and held.value = decision.value
    where decision.tenantId = ${intel.tenantId})`;
  return intel.db
    .selectFrom('indicators')
    .crossJoin('articles')
    .whereRef('articles.id', '=', 'indicators.article')
    .where(candidates)
    .where(sql<SqlBool>`not ${isAccused(intel)}`);
}

/** What `indicatorCounts` holds, less context, as a table to select from. */
export function accusedCounts(intel: IntelView) {
  const context = contextValues(intel).select([
    'article',
    'type',
    'checkable',
    sql`-1`.as('count'),
  ]);
  return sql<{ article: number; type: IndicatorType; checkable: number; count: number }>`(
    select article, type, checkable, sum(count) as count
    from (select article, type, checkable, count from indicatorCounts union all select * from ${context})
    group by 1, 2, 3 having sum(count) > 0)`.as('accused');
}
