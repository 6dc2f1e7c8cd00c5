import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { ArticleRecord } from '#server/records/intel.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { storeFile } from './article-files.ts';
import { insertArticle, updateArticle } from './insert-article.ts';

export async function countIndicators(db: ReferenceDb, article: number): Promise<number> {
  const counts = db.selectFrom('indicatorCounts').select('count').where('article', '=', article);
  return (await counts.execute()).reduce((sum, { count }) => sum + count, 0);
}

/** A newer version takes the place of the old one and its indicators, which count as `removed`. */
export async function storeArticle(
  db: ReferenceDb,
  source: number,
  record: ArticleRecord,
  now = Date.now(),
): Promise<{ isNew: boolean; removed?: number }> {
  const { file } = record;
  if (file) return { isNew: await storeFile(db, source, { ...record, file }, now) };

  const known = await db
    .selectFrom('articles')
    .select(['id', 'version', 'importedAt', 'kind'])
    .where((where) => where.and({ source, origin: record.guid }))
    .executeTakeFirst();
  if (known && known.version >= record.version) return { isNew: false };
  if (known && record.isDownload) {
    await updateArticle(db, known.id, record);
    return { isNew: false };
  }

  const removed = known && (await countIndicators(db, known.id));
  if (known) await db.deleteFrom('articles').where('id', '=', known.id).execute();
  const earlier = known?.kind === 'announced' ? undefined : known;
  await insertArticle(db, source, record, earlier?.importedAt ?? now);
  return { isNew: !earlier, removed };
}

export const writeArticles: ReferenceWriter<ArticleRecord> = async (
  { reference: db },
  source,
  records,
  { now },
) => {
  const counts = { added: 0, merged: 0, removed: 0 };
  for (const record of records) {
    const { isNew, removed = 0 } = await storeArticle(db, source.id, record, now);
    counts[isNew ? 'added' : 'merged']++;
    counts.removed += removed;
  }
  return counts;
};
