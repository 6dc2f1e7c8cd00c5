import type { Mention } from '#server/modules/attack-surface/insights/evidence.ts';
import { namedInIntelligence } from '#server/modules/attack-surface/insights/intelligence.ts';
import { listedKeys } from '#server/modules/intel/indicators/keys.ts';
import { readStatements } from '#server/modules/intel/indicators/statements.ts';
import {
  type IntelView,
  visibleArticles,
  visibleIndicators,
} from '#server/modules/intel/intel-view.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';
import { type ByKey, byKey } from './observations.ts';

/** Changes whenever an article is added, removed or replaced, or an analyst changes a role. */
export async function articlesFingerprint(intel: IntelView): Promise<string> {
  const totals = await visibleArticles(intel)
    .select(({ fn }) => [
      fn.countAll().as('articles'),
      fn.max('articles.id').as('newest'),
      fn.avg('articles.version').as('versions'),
    ])
    .executeTakeFirstOrThrow();
  return JSON.stringify([totals, intel.lastRoleDecision]);
}

export async function hasArticles(intel: IntelView): Promise<boolean> {
  const anyArticle = visibleArticles(intel).select('articles.id').limit(1);
  return (await anyArticle.executeTakeFirst()) !== undefined;
}

/** The assets that intelligence names, and those with a finding that rests on what it said before. */
export async function assetsInIntelligence(intel: IntelView): Promise<number[]> {
  const { services, tenantId } = intel;
  const assets = services.workspace.selectFrom('surfaceAssets').where('tenantId', '=', tenantId);
  const ids: number[] = [];
  for (const some of chunksOf(await assets.select(['id', 'key']).execute(), 5000)) {
    const keys = some.map(({ key }) => key);
    const named = new Set(await listedKeys(intel.db, keys));
    ids.push(...some.filter(({ key }) => named.has(key)).map(({ id }) => id));
  }

  const resting = await services.workspace
    .selectFrom('findings')
    .select('assetId')
    .where('tenantId', '=', tenantId)
    .where((where) => where('insight', '=', namedInIntelligence.id).or('reach', 'is not', null))
    .execute();
  return [...ids, ...resting.map(({ assetId }) => assetId)];
}

/** The reports and feeds that list each key as an indicator. Null if no intelligence is stored. */
export async function readMentions(
  intel: IntelView,
  keys: readonly Key[],
): Promise<ByKey<Mention> | null> {
  if (!(await hasArticles(intel))) return null;

  const statements = await readStatements(
    intel,
    visibleIndicators(intel).where(oneOf('key', keys)),
  );
  const mentions = statements
    .filter(({ status }) => status === 'current' || status === 'expired')
    .map(({ key, article, source, status, validUntil, ...times }) => {
      const firstSeen = times.firstSeen ?? article.published ?? article.importedAt;
      return {
        key: key as Key,
        title: article.title,
        source,
        outside: true,
        firstSeen,
        lastSeen: times.lastSeen ?? firstSeen,
        endedAt: status === 'expired' ? validUntil : null,
      };
    });
  return byKey(mentions, ({ key }) => key);
}
