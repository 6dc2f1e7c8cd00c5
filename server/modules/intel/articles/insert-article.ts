import { bit, chunksOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { type ArticleRecord, guidOf } from '#server/records/intel.ts';

export const listOf = (items: readonly string[] = []): string =>
  JSON.stringify([...new Set(items)]);

export async function linkProfiles(
  db: ReferenceDb,
  article: number,
  { mentions = [], subjects = [] }: Pick<ArticleRecord, 'mentions' | 'subjects'>,
): Promise<void> {
  for (const profiles of chunksOf([...new Set([...mentions, ...subjects])])) {
    const links = profiles.map((profile) => ({
      article,
      profile,
      isSubject: bit(subjects.includes(profile)),
    }));
    await db.insertInto('articleProfiles').values(links).execute();
  }
}

/** Returns the new article's id. */
export async function insertArticle(
  db: ReferenceDb,
  source: number,
  record: ArticleRecord,
  importedAt: number,
): Promise<number> {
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
      datePrecision: record.datePrecision ?? 'day',
      report: record.report ?? null,
      importedAt,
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
  return id;
}
