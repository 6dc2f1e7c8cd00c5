import type { Mention } from '#server/modules/attack-surface/insights/evidence.ts';
import { readStatements } from '#server/modules/intel/indicators/statements.ts';
import {
  type IntelView,
  visibleArticles,
  visibleIndicators,
} from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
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

/** The reports and feeds that list each key as an indicator. Null if no intelligence is stored. */
export async function readMentions(
  intel: IntelView,
  keys: readonly Key[],
): Promise<ByKey<Mention> | null> {
  const anyArticle = visibleArticles(intel).select('articles.id').limit(1);
  if (!(await anyArticle.executeTakeFirst())) return null;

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
