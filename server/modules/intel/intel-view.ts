import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { isRestricted, type Tlp, type ValueRole } from '#contract/terms/intel.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';
import type { ArticleTable } from './tables.ts';

/** The intelligence that one tenant may read. Every query of it starts from here. */
export interface IntelView {
  services: Services;
  db: ReferenceDb;
  tenantId: number;
  sources: VisibleSources;
  sourceIds: number[];
  /** The id of the tenant's latest choice of a role, or 0. It rises with each choice. */
  lastRoleDecision: number;
}

export async function intelViewOf(
  services: Services,
  { tenantId }: { tenantId: number },
): Promise<IntelView> {
  const sources = await visibleSources(services.workspace, tenantId);
  const db = services.reference;
  const { id } = await db
    .selectFrom('roleDecisions')
    .select((row) => row.fn.max<number | null>('id').as('id'))
    .where('tenantId', '=', tenantId)
    .executeTakeFirstOrThrow();
  return { services, db, tenantId, sources, sourceIds: sources.ids, lastRoleDecision: id ?? 0 };
}

/** Where two sources hold one article, the newer version stands for both. */
export function visibleArticles({ db, sourceIds }: IntelView) {
  return db
    .selectFrom('articles')
    .where(oneOf('articles.source', sourceIds))
    .where('articles.kind', '!=', 'announced').where(sql<SqlBool>`not exists (
      select 1 from articles as other
      where other.guid = articles.guid and ${oneOf('other.source', sourceIds)}
        and (other.version, -other.id) > (articles.version, -articles.id))`);
}

/** Indicators and context, each beside its article. They lead, so callers narrow them by key or id. */
export function visibleValues(intel: IntelView) {
  const shown = visibleArticles(intel).select('articles.id');
  return intel.db
    .selectFrom('indicators')
    .crossJoin('articles')
    .whereRef('articles.id', '=', 'indicators.article')
    .where(sql<SqlBool>`+indicators.article in ${shown}`);
}

/** The same without context. */
export function visibleIndicators(intel: IntelView) {
  return visibleValues(intel).where(isAccused(intel));
}

/** The role that an analyst last gave a value in its article, or null. */
export function decidedRole(intel: IntelView): RawBuilder<ValueRole | null> {
  if (intel.lastRoleDecision === 0) return sql`null`;
  return sql`(select role from roleDecisions as decision
    where decision.tenantId = ${intel.tenantId} and decision.value = indicators.value
      and (decision.guid in (articles.guid, articles.origin)
        or decision.title = articles.title and decision.decidedAt <= articles.importedAt)
    order by +decision.id desc limit 1)`;
}

/** An analyst's choice stands before what the file says. */
export function isAccused(intel: IntelView): RawBuilder<SqlBool> {
  return sql`coalesce(${decidedRole(intel)} = 'indicator', indicators.context is null)`;
}

/** Neither revoked nor expired. */
export function isCurrent(): RawBuilder<SqlBool> {
  const now = Date.now();
  return sql`(not indicators.revoked and not articles.revoked
    and coalesce(indicators.validUntil > ${now}, true))`;
}

/** Public feeds and reports. The team's own articles, providers and restricted markings are not. */
export function isOsint(
  { sources }: IntelView,
  article: Pick<ArticleTable, 'source' | 'kind'> & { tlp: Tlp | null },
): boolean {
  const isProvider = sources.all.find(({ id }) => id === article.source)?.kind === 'provider';
  return !isProvider && article.kind !== 'own' && !isRestricted(article.tlp);
}

/** The same rule, for a query of `visibleIndicators`. */
export function osintCondition({ sources }: IntelView): RawBuilder<SqlBool> {
  const open = sources.only(({ kind }) => kind !== 'provider').ids;
  return sql`(${oneOf('articles.source', open)} and articles.kind != 'own'
    and coalesce(articles.tlp, 'clear') in ('clear', 'green')
    and coalesce(indicators.tlp, 'clear') in ('clear', 'green'))`;
}

export function sourceName({ sources }: IntelView, id: number): string {
  return sources.namesOf([id]).join();
}

/** The names of the sources that hold any intelligence, to say what an empty answer rests on. */
export async function sourcesSearched(intel: IntelView): Promise<string[]> {
  const rows = await visibleArticles(intel).select('articles.source').distinct().execute();
  return intel.sources.namesOf(rows.map(({ source }) => source));
}
