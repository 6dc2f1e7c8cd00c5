import { bit, chunksOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { type ArticleRecord, guidOf } from '#server/records/intel.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';

const listOf = (items: readonly string[] = []): string => JSON.stringify([...new Set(items)]);

async function linkProfiles(
  db: ReferenceDb,
  article: number,
  record: ArticleRecord,
): Promise<void> {
  const { mentions = [], subjects = [] } = record;
  for (const profiles of chunksOf([...new Set([...mentions, ...subjects])])) {
    const links = profiles.map((profile) => ({
      article,
      profile,
      isSubject: bit(subjects.includes(profile)),
    }));
    await db.insertInto('articleProfiles').values(links).execute();
  }
}

/** Returns whether it is new. A newer version takes the place of the old one and its indicators. */
export async function storeArticle(
  db: ReferenceDb,
  source: number,
  record: ArticleRecord,
): Promise<boolean> {
  const known = await db
    .selectFrom('articles')
    .select(['id', 'version', 'importedAt', 'kind'])
    .where((where) => where.and({ source, origin: record.guid }))
    .executeTakeFirst();
  if (known && known.version >= record.version) return false;
  if (known) await db.deleteFrom('articles').where('id', '=', known.id).execute();

  const earlier = known?.kind === 'announced' ? undefined : known;
  const { id } = await db
    .insertInto('articles')
    .values({
      source,
      origin: record.guid,
      guid: record.kind === 'feed' ? guidOf(`${record.guid} ${source}`) : record.guid,
      version: record.version,
      kind: record.kind,
      title: record.title,
      publisher: record.publisher ?? null,
      published: record.published,
      importedAt: earlier?.importedAt ?? Date.now(),
      tlp: record.tlp ?? null,
      revoked: bit(record.revoked ?? false),
      tags: listOf(record.tags),
      links: listOf(record.references),
      cves: listOf(record.cves),
      summary: record.summary ?? '',
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await linkProfiles(db, id, record);
  return !earlier;
}

export const writeArticles: ReferenceWriter<ArticleRecord> = ({ reference }, source, records) =>
  reference.transaction().execute(async (db) => {
    let added = 0;
    for (const record of records) added += Number(await storeArticle(db, source.id, record));
    return { added, merged: records.length - added };
  });
