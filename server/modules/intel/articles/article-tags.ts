import { groupBy } from '#server/lib/group-by.ts';
import { type IntelView, visibleArticles } from '#server/modules/intel/intel-view.ts';
import { parseList } from '#server/modules/intel/tables.ts';
import type { TagChange } from '#server/modules/lookup/judgements.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { getArticle } from './articles.ts';

// The team's tags are kept apart from the article and by its guid, so a new version keeps them.

/** By guid. */
export async function ownTagsOf(
  { services, tenantId }: IntelView,
  guids: readonly string[],
): Promise<Map<string, string[]>> {
  const rows = await services.workspace
    .selectFrom('articleTags')
    .select(['guid', 'tag'])
    .where('tenantId', '=', tenantId)
    .where(oneOf('guid', guids))
    .orderBy('tag')
    .execute();
  const byGuid = [...groupBy(rows, ({ guid }) => guid)];
  return new Map(byGuid.map(([guid, tagged]) => [guid, tagged.map(({ tag }) => tag)]));
}

export async function changeArticleTags(
  intel: IntelView,
  actor: Actor,
  change: TagChange,
  { guid: asked, tags }: { guid: string; tags: string[] },
): Promise<string[]> {
  const { guid, title } = await getArticle(intel, asked);
  const { tenantId } = intel;
  await intel.services.workspace.transaction().execute(async (db) => {
    if (change !== 'add') {
      await db
        .deleteFrom('articleTags')
        .where((where) => where.and({ tenantId, guid }))
        .where('tag', change === 'remove' ? 'in' : 'not in', tags)
        .execute();
    }
    if (change !== 'remove' && tags.length > 0) {
      const rows = tags.map((tag) => ({ tenantId, guid, tag }));
      await db.insertInto('articleTags').values(rows).orIgnore().execute();
    }
    const detail = tags.join(', ');
    await audit(db, actor, { action: `article.${change}-tags`, target: title, detail });
  });
  return (await ownTagsOf(intel, [guid])).get(guid) ?? [];
}

export async function tagsInUse(intel: IntelView): Promise<{ name: string; count: number }[]> {
  const articles = await visibleArticles(intel).select(['guid', 'tags']).execute();
  const own = await ownTagsOf(
    intel,
    articles.map(({ guid }) => guid),
  );
  const uses = articles.flatMap(({ guid, tags }) => [
    ...new Set([...(own.get(guid) ?? []), ...parseList(tags)]),
  ]);
  return [...groupBy(uses, (tag) => tag)]
    .map(([name, all]) => ({ name, count: all.length }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}
