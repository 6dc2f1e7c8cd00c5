import { type RawBuilder, type Selectable, sql, type SqlBool } from 'kysely';
import { statementsNaming } from '#server/modules/intel/indicators/mentions.ts';
import { type IntelView, visibleArticles } from '#server/modules/intel/intel-view.ts';
import { directoryOf } from '#server/modules/intel/profiles/directory.ts';
import type { ArticleTable } from '#server/modules/intel/tables.ts';
import { contains, countRows, oneOf } from '#server/platform/db/sql.ts';
import { notFound } from '#server/platform/errors.ts';

export type StoredArticle = Selectable<ArticleTable>;

export const PUBLISHED = sql<number>`coalesce(articles.published, articles.importedAt)`;

const SORTS = {
  published: sql`published`,
  created: sql`importedAt`,
  title: sql`title collate nocase`,
  indicators: sql`(select total(count) from indicatorCounts where article = articles.id)
    - (select count(*) from indicators where article = articles.id and context is not null)`,
};

interface ArticleSearch {
  query?: string;
  tag?: string;
  category?: 'report' | 'list' | 'feed';
  profile?: string;
  createdAfter?: number;
  ids?: number[];
  sort?: keyof typeof SORTS;
  order?: 'asc' | 'desc';
  page?: number;
  size?: number;
}

/** An import knows its article only by the guid that its file gave, so that finds it too. */
export function isKnownAs(guid: string): RawBuilder<SqlBool> {
  return sql`(articles.guid = ${guid} or articles.origin = ${guid}
    or articles.id in (select article from articleFiles where guid = ${guid}))`;
}

export async function getArticle(intel: IntelView, guid: string): Promise<StoredArticle> {
  const article = await visibleArticles(intel)
    .selectAll()
    .where(isKnownAs(guid))
    .executeTakeFirst();
  if (!article) throw notFound('The article');
  return article;
}

function teamTags({ services, tenantId }: IntelView) {
  return services.workspace.selectFrom('articleTags').where('tenantId', '=', tenantId);
}

/** Every word is somewhere in its text, or the whole is one of its indicators, defanged or not. */
async function matchesQuery(intel: IntelView, text: string) {
  const naming = (await statementsNaming(intel, text)).map(({ article }) => article.id);
  const tagged = await teamTags(intel).select('guid').where(contains('tag', text)).execute();
  const columns = ['title', 'publisher', 'tags', 'cves', 'summary'];
  const words = text.split(/\s+/, 20).map((word) => {
    const places = columns.map((column) => contains(column, word));
    return sql`(${sql.join(places, sql` or `)})`;
  });
  const guids = tagged.map(({ guid }) => guid);
  return sql<SqlBool>`(${sql.join(words, sql` and `)} or ${oneOf('id', naming)} or ${oneOf('guid', guids)})`;
}

async function hasTag(intel: IntelView, tag: string) {
  const tagged = await teamTags(intel).select('guid').where('tag', '=', tag).execute();
  const guids = tagged.map(({ guid }) => guid);
  return sql<SqlBool>`(${tag} in (select value from json_each(tags)) or ${oneOf('guid', guids)})`;
}

export async function searchArticles(
  intel: IntelView,
  search: ArticleSearch,
): Promise<{ total: number; articles: StoredArticle[] }> {
  const { sort = 'published', order = 'desc', page = 0 } = search;
  let query = visibleArticles(intel);
  if (search.query) query = query.where(await matchesQuery(intel, search.query));
  if (search.tag) query = query.where(await hasTag(intel, search.tag));
  if (search.category) {
    query = query.where(sql`iif(kind = 'own', 'report', kind)`, '=', search.category);
  }
  if (search.ids) query = query.where(oneOf('id', search.ids));
  if (search.createdAfter) query = query.where('importedAt', '>=', search.createdAfter);
  if (search.profile) {
    const { refs } = (await directoryOf(intel)).get(search.profile);
    const naming = intel.db.selectFrom('articleProfiles').where(oneOf('profile', refs));
    query = query.where('id', 'in', naming.select('article'));
  }

  const total = await countRows(query);
  const size = search.size ?? total;
  const sorted = query
    .selectAll()
    .orderBy(sql`${SORTS[sort]} is null`)
    .orderBy(SORTS[sort], order)
    .orderBy('id', order);
  return {
    total,
    articles: await sorted
      .limit(size)
      .offset(page * size)
      .execute(),
  };
}

/** Events that a manifest has announced and no file has brought. */
export async function countNotImported(intel: IntelView): Promise<number> {
  const { count } = await intel.db
    .selectFrom('articles')
    .select((row) => row.fn.count<number>('guid').distinct().as('count'))
    .where(oneOf('source', intel.sourceIds))
    .where('guid', 'not in', visibleArticles(intel).select('guid'))
    .executeTakeFirstOrThrow();
  return count;
}

export function isEditable({ sources, tenantId }: IntelView, article: StoredArticle): boolean {
  const source = sources.all.find(({ id }) => id === article.source);
  return article.kind === 'own' && source?.tenantId === tenantId;
}
