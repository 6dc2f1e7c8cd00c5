import { sql, type SqlBool } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Article } from '#contract/routes/intel/articles.ts';
import { INDICATOR_TYPES } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { accusedCounts, contextValues } from '#server/modules/intel/indicators/roles.ts';
import {
  isAccused,
  isOsint,
  type IntelView,
  sourceName,
} from '#server/modules/intel/intel-view.ts';
import { directoryOf, toProfileLink } from '#server/modules/intel/profiles/directory.ts';
import { parseList } from '#server/modules/intel/tables.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { isoOrNull, toOffsetTime } from '#server/platform/http/wire.ts';
import { ownTagsOf } from './article-tags.ts';
import { isEditable, type StoredArticle } from './articles.ts';

const MOST_FILES = 100;

export function articleUrl({ services }: IntelView, guid: string): string {
  return services.config.baseUrl + pages.article(guid);
}

/** `Mon Aug 29 20:00:00 UTC 2016` */
function toWordyTime(time: number): string {
  const [weekday, day, month, year, clock] = new Date(time).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${clock} UTC ${year}`;
}

async function indicatorGroups(
  intel: IntelView,
  article: StoredArticle,
  totals: { type: string; count: number }[],
  mostValues: number,
) {
  const held = intel.db
    .selectFrom('indicators')
    .innerJoin('articles', 'articles.id', 'indicators.article')
    .where('article', '=', article.id)
    .where(isAccused(intel));
  const revoked = await held
    .select('type')
    .where(sql<SqlBool>`indicators.revoked = 1`)
    .execute();

  const groups: Omit<Article['indicators'][number], 'source'>[] = [];
  for (const type of article.revoked ? [] : INDICATOR_TYPES) {
    const stored = totals.reduce((sum, each) => sum + (each.type === type ? each.count : 0), 0);
    const count = stored - revoked.filter((each) => each.type === type).length;
    if (count === 0) continue;
    const listed = held
      .select('value')
      .where((where) => where.and({ type, 'indicators.revoked': 0 }));
    const rows = await listed.orderBy('indicators.id').limit(Math.min(count, mostValues)).execute();
    groups.push({ type, count, values: rows.map(({ value }) => value) });
  }
  return groups;
}

async function filesOf({ db }: IntelView, article: StoredArticle): Promise<Article['files']> {
  const files = await db
    .selectFrom('articleFiles')
    .select(['name', 'importedAt', 'replaced'])
    .where('article', '=', article.id)
    .orderBy('replaced')
    .orderBy('id', 'desc')
    .limit(MOST_FILES)
    .execute();
  return files.map(({ name, importedAt, replaced }) => ({
    name,
    importedAt: toIsoTime(importedAt),
    replaced: replaced === 1,
  }));
}

/** `mostValues` is how many values of each type to list. */
export async function toWireArticles(
  intel: IntelView,
  articles: StoredArticle[],
  mostValues: number,
): Promise<Article[]> {
  const ids = articles.map(({ id }) => id);
  const directory = await directoryOf(intel);
  const ownTags = await ownTagsOf(
    intel,
    articles.map(({ guid }) => guid),
  );
  const links = await intel.db
    .selectFrom('articleProfiles')
    .selectAll()
    .where(oneOf('article', ids))
    .orderBy('isSubject', 'desc')
    .execute();
  const linksOf = groupBy(links, ({ article }) => article);
  const counts = intel.db.selectFrom(accusedCounts(intel)).selectAll().where(oneOf('article', ids));
  const countsOf = groupBy(await counts.execute(), ({ article }) => article);
  const context = await contextValues(intel)
    .select((row) => ['article', row.fn.countAll<number>().as('count')])
    .groupBy('article')
    .execute();
  const contextOf = new Map(context.map(({ article, count }) => [article, count]));

  const records: Article[] = [];
  for (const article of articles) {
    const { guid, title, summary, publisher, tlp } = article;
    const type = isOsint(intel, article) ? 'public' : 'private';
    const published = article.published ?? article.importedAt;
    const own = ownTags.get(guid) ?? [];
    const refs = linksOf.get(article.id)?.map(({ profile }) => profile) ?? [];
    const groups = await indicatorGroups(
      intel,
      article,
      countsOf.get(article.id) ?? [],
      mostValues,
    );
    records.push({
      guid,
      title,
      summary,
      type,
      publishedDate: toWordyTime(published),
      createdDate: toOffsetTime(article.importedAt),
      link: articleUrl(intel, guid),
      categories: [article.kind === 'own' ? 'report' : article.kind],
      tags: [...new Set([...own, ...parseList(article.tags)])],
      indicators: groups.map((group) => ({ ...group, source: type })),
      contextCount: contextOf.get(article.id) ?? 0,
      publishedAt: isoOrNull(article.published),
      datePrecision: article.datePrecision,
      files: await filesOf(intel, article),
      publisher,
      source: sourceName(intel, article.source),
      tlp,
      revoked: article.revoked === 1,
      version: article.version,
      editable: isEditable(intel, article),
      ownTags: own,
      references: parseList(article.links),
      cves: parseList(article.cves),
      profiles: directory.withRefs(refs).map(toProfileLink),
    });
  }
  return records;
}
