// Reads the indicators of chosen sources, articles and profiles, a few keys at a time.
import { isKnownAs } from '#server/modules/intel/articles/articles.ts';
import {
  type IntelView,
  visibleArticles,
  visibleValues,
} from '#server/modules/intel/intel-view.ts';
import { belongsTo, profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import { directoryOf } from '#server/modules/intel/profiles/directory.ts';
import type { MergedProfile } from '#server/modules/intel/profiles/merge-profiles.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { AppError } from '#server/platform/errors.ts';
import { readStatements, type Statement } from './statements.ts';

interface Named {
  id: string;
  name: string;
}

/** Those that exist, under the ids that they were asked by. */
export async function namedArticles(intel: IntelView, guids: string[]) {
  const found: (Named & { article: number })[] = [];
  for (const id of guids) {
    const article = visibleArticles(intel).where(isKnownAs(id));
    const row = await article.select(['id as article', 'title as name']).executeTakeFirst();
    if (row) found.push({ id, ...row });
  }
  return found;
}

export async function namedProfiles(intel: IntelView, ids: string[]) {
  if (ids.length === 0) return [];
  const directory = await directoryOf(intel);
  return ids.flatMap((id): (Named & { profile: MergedProfile })[] => {
    try {
      const profile = directory.get(id);
      return [{ id, name: profile.title, profile }];
    } catch (error) {
      if (error instanceof AppError) return [];
      throw error;
    }
  });
}

/** The guids of the articles to which the team has given one of these tags. */
export async function articlesTagged(intel: IntelView, tags: string[]): Promise<string[]> {
  const rows = await intel.services.workspace
    .selectFrom('articleTags')
    .select('guid')
    .where('tenantId', '=', intel.tenantId)
    .where(oneOf('tag', tags))
    .orderBy('guid')
    .execute();
  return rows.map(({ guid }) => guid);
}

export interface Origins {
  /** The next keys that may have an indicator of these origins, in order. */
  keysAfter(key: string, limit: number): Promise<string[]>;
  among(statements: Statement[]): Promise<Statement[]>;
}

/** With null, all intelligence. */
export async function openOrigins(
  intel: IntelView,
  chosen: { sources: number[]; articles: string[]; profiles: string[] } | null,
): Promise<Origins> {
  const sources = chosen?.sources ?? [];
  const articles = (await namedArticles(intel, chosen?.articles ?? [])).map((each) => each.article);
  const named = await namedProfiles(intel, chosen?.profiles ?? []);
  const profiles = named.map(({ profile }) => profile.id);

  let values = visibleValues(intel);
  if (chosen) {
    values = values.where(({ or }) =>
      or([
        oneOf('articles.source', sources),
        oneOf('articles.id', articles),
        ...named.map(({ profile }) => belongsTo(profile)),
      ]),
    );
  }

  return {
    async keysAfter(after, limit) {
      const next = values.select('key').distinct().where('key', '>', after).orderBy('key');
      return (await next.limit(limit).execute()).map(({ key }) => key);
    },

    async among(statements) {
      if (!chosen) return statements;
      const ids = profiles.length > 0 ? statements.map(({ id }) => id) : [];
      const attributed = await profilesOfIndicators(intel, ids);
      return statements.filter(
        ({ id, sourceId, article }) =>
          sources.includes(sourceId) ||
          articles.includes(article.id) ||
          attributed.get(id)?.some((profile) => profiles.includes(profile.id)),
      );
    },
  };
}

export function statementsUnder(intel: IntelView, keys: string[]): Promise<Statement[]> {
  return readStatements(intel, visibleValues(intel).where(oneOf('key', keys)));
}
