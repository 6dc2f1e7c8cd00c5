import type { Mention } from '#server/modules/attack-surface/insights/evidence.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';
import { type ByKey, byKey, type Observations } from './observations.ts';

/** The reports and feeds that list each key as an indicator. Null if no intelligence is stored. */
export async function readMentions(
  db: ReferenceDb,
  observations: Observations,
  keys: readonly Key[],
  now: number,
): Promise<ByKey<Mention> | null> {
  const visible = oneOf('articles.source', observations.sources);
  if (!(await db.selectFrom('articles').select('id').where(visible).limit(1).executeTakeFirst())) {
    return null;
  }

  const rows = await db
    .selectFrom('indicators')
    .crossJoin('articles')
    .whereRef('articles.id', '=', 'indicators.article')
    .select([
      'key',
      'source',
      'title',
      'published',
      'importedAt',
      'firstSeen',
      'lastSeen',
      'validUntil',
    ])
    .where(oneOf('key', keys))
    .where(visible)
    .where('indicators.revoked', '=', 0)
    .where('articles.revoked', '=', 0)
    .execute();
  const mentions = rows.map(({ key, title, source, validUntil, ...times }) => {
    const firstSeen = times.firstSeen ?? times.published ?? times.importedAt;
    const seen = observations.seen({ source, firstSeen, lastSeen: times.lastSeen ?? firstSeen });
    return {
      ...seen,
      key: key as Key,
      title,
      endedAt: (validUntil ?? Infinity) <= now ? validUntil : null,
    };
  });
  return byKey(mentions, ({ key }) => key);
}
