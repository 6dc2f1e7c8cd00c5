import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { ArticleRecord } from '#server/records/intel.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { storeFile } from './article-files.ts';
import { insertArticle } from './insert-article.ts';

/** Returns whether it is new. A newer version takes the place of the old one and its indicators. */
export async function storeArticle(
  db: ReferenceDb,
  source: number,
  record: ArticleRecord,
  now = Date.now(),
): Promise<boolean> {
  if (record.file) return storeFile(db, source, { ...record, file: record.file }, now);

  const known = await db
    .selectFrom('articles')
    .select(['id', 'version', 'importedAt', 'kind'])
    .where((where) => where.and({ source, origin: record.guid }))
    .executeTakeFirst();
  if (known && known.version >= record.version) return false;
  if (known) await db.deleteFrom('articles').where('id', '=', known.id).execute();

  const earlier = known?.kind === 'announced' ? undefined : known;
  await insertArticle(db, source, record, earlier?.importedAt ?? now);
  return !earlier;
}

export const writeArticles: ReferenceWriter<ArticleRecord> = async (
  { reference: db },
  source,
  records,
  { now },
) => {
  let added = 0;
  for (const record of records) added += Number(await storeArticle(db, source.id, record, now));
  return { added, merged: records.length - added };
};
