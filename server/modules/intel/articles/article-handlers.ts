import type { articleRoutes } from '#contract/routes/intel/articles.ts';
import { readIndicator } from '#server/importers/intel/indicator-values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import {
  countIndicators,
  heldByArticle,
  listIndicators,
} from '#server/modules/intel/indicators/indicator-lists.ts';
import { statementsNaming } from '#server/modules/intel/indicators/mentions.ts';
import { decideRoles, valuesInArticle } from '#server/modules/intel/indicators/roles.ts';
import { readStatements } from '#server/modules/intel/indicators/statements.ts';
import { isCurrent, intelViewOf, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import type { TagChange } from '#server/modules/lookup/judgements.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { invalid } from '#server/platform/errors.ts';
import { toOffsetTime } from '#server/platform/http/wire.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import { exportArticle } from './article-export.ts';
import { changeArticleTags, tagsInUse } from './article-tags.ts';
import { articleUrl, toWireArticles } from './article-wire.ts';
import { countNotImported, getArticle, PUBLISHED, searchArticles } from './articles.ts';
import { articleCoverage, seenIndicators } from './coverage.ts';
import { deleteImported } from './delete-imported.ts';
import { deleteArticle, extractAfterEdit, extractIndicators, saveArticle } from './own-articles.ts';

const VALUES_IN_LIST = 1000;
const VALUES_IN_ARTICLE = 10_000;

const tagHandler =
  (change: TagChange) =>
  async ({ services, caller, input }: Call<{ guid: string; tags: string[] }, Caller>) => ({
    tags: await changeArticleTags(await intelViewOf(services, caller), caller, change, input),
  });

export const articleHandlers: Handlers<typeof articleRoutes> = {
  async 'GET /pt/v2/articles'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const query = input.query ?? input.filter;
    const { total, articles } = await searchArticles(intel, { ...input, query });
    const mostValues = input.values ? VALUES_IN_LIST : 0;
    return {
      success: true,
      articles: await toWireArticles(intel, articles, mostValues),
      totalRecords: total,
      notImported: await countNotImported(intel),
    };
  },

  async 'GET /pt/v2/articles/indicator'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const wanted = input.type?.toLowerCase().replace(/^host$/, 'domain');
    const naming = await statementsNaming(intel, input.query);
    const ids = naming
      .filter(({ type }) => !wanted || type === wanted)
      .map(({ article }) => article.id);
    const { total, articles } = await searchArticles(intel, { ids });
    const mostValues = input.values ? VALUES_IN_LIST : 0;
    return {
      success: true,
      articles: await toWireArticles(intel, articles, mostValues),
      totalRecords: total,
    };
  },

  async 'GET /pt/v2/articles/indicators'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const { articleGuid, startDate, page, size } = input;
    let query = visibleIndicators(intel).where(isCurrent());
    if (articleGuid) query = query.where('article', '=', (await getArticle(intel, articleGuid)).id);
    if (startDate !== undefined) query = query.where(PUBLISHED, '>=', startDate);

    const sorted = query.orderBy(PUBLISHED).orderBy('article').orderBy('indicators.id');
    const statements = await readStatements(intel, sorted.limit(size).offset(page * size));
    const indicators = statements.map(({ value, type, tlp, osint, tags, article }) => ({
      value,
      type,
      tlp,
      source: osint ? 'public' : 'private',
      guid: article.guid,
      link: articleUrl(intel, article.guid),
      publishedDate: toOffsetTime(article.published ?? article.importedAt),
      tags: [...new Set([...article.tags, ...tags])],
    }));
    return { success: true, indicators, totalRecords: await countIndicators(query, false) };
  },

  async 'GET /pt/v2/articles/:guid'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const mostValues = input.values ? VALUES_IN_ARTICLE : 0;
    const [article] = await toWireArticles(
      intel,
      [await getArticle(intel, input.guid)],
      mostValues,
    );
    if (!article) throw new Error('An article was lost on its way to the wire');
    return article;
  },

  'GET /api/v1/articles/tags': async ({ services, caller }) => ({
    results: await tagsInUse(await intelViewOf(services, caller)),
  }),

  async 'GET /api/v1/articles/seen'({ services, caller }) {
    const byGuid = groupBy(
      await seenIndicators(await intelViewOf(services, caller)),
      ({ guid }) => guid,
    );
    return { results: Object.fromEntries([...byGuid].map(([guid, seen]) => [guid, seen.length])) };
  },

  async 'GET /api/v1/articles/:guid/coverage'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    return articleCoverage(intel, await getArticle(intel, input.guid));
  },

  async 'GET /api/v1/articles/:guid/indicators'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const { id } = await getArticle(intel, input.guid);
    return listIndicators(intel, heldByArticle(id), input);
  },

  async 'PUT /api/v1/articles/:guid/roles'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const article = await getArticle(intel, input.guid);
    const values = await valuesInArticle(intel, article.id, input.values);
    await decideRoles(intel, caller, article, values, input.role);
    return { changed: values.length };
  },

  async 'GET /api/v1/articles/:guid/export'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const article = await getArticle(intel, input.guid);
    return exportArticle(intel, article, input.format);
  },

  async 'POST /api/v1/articles/extract'({ services, caller, input: { text, article } }) {
    const intel = await intelViewOf(services, caller);
    return article ? extractAfterEdit(intel, article, text) : extractIndicators(intel, text);
  },

  'POST /api/v1/articles': async ({ services, caller, input }) =>
    saveArticle(await intelViewOf(services, caller), caller, input),

  'PUT /api/v1/articles/:guid': async ({ services, caller, input }) =>
    saveArticle(await intelViewOf(services, caller), caller, input),

  async 'PUT /api/v1/imports/roles'({ services, caller, input }) {
    const values = input.values.map(({ type, value }, index) => {
      const read = readIndicator(value, type);
      if (read) return read;
      throw invalid(`"${value.slice(0, 80)}" is not a valid ${type}`, `values.${index}.value`);
    });
    await decideRoles(
      await intelViewOf(services, caller),
      caller,
      input.article,
      values,
      input.role,
    );
    return { changed: values.length };
  },

  async 'DELETE /api/v1/articles/:guid'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const article = await getArticle(intel, input.guid);
    if (article.kind === 'own') await deleteArticle(intel, caller, input.guid);
    else await deleteImported(intel, caller, article);
    return { success: true };
  },

  'POST /api/v1/articles/:guid/tags': tagHandler('add'),
  'PUT /api/v1/articles/:guid/tags': tagHandler('replace'),
  'DELETE /api/v1/articles/:guid/tags': tagHandler('remove'),
};
