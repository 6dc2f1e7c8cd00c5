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

function describedBy(record: ArticleRecord) {
  return {
    version: record.version,
    kind: record.kind,
    title: record.title,
    publisher: record.publisher ?? null,
    published: record.published,
    datePrecision: record.datePrecision ?? 'day',
    report: record.report ?? null,
    tlp: record.tlp ?? null,
    revoked: bit(record.revoked ?? false),
    tags: listOf(record.tags),
    links: listOf(record.references),
    cves: listOf(record.cves),
    summary: record.summary ?? '',
  };
}

/** Returns the new article's id. */
export async function insertArticle(
  db: ReferenceDb,
  source: number,
  record: ArticleRecord,
  importedAt: number,
): Promise<number> {
  const guid = record.kind === 'feed' ? guidOf(`${record.guid} ${source}`) : record.guid;
  const { id } = await db
    .insertInto('articles')
    .values({ ...describedBy(record), source, origin: record.guid, guid, importedAt })
    .returning('id')
    .executeTakeFirstOrThrow();
  await linkProfiles(db, id, record);
  return id;
}

/** Keeps the article's indicators, which are linked to profiles again as they are stored. */
export async function updateArticle(
  db: ReferenceDb,
  id: number,
  record: ArticleRecord,
): Promise<void> {
  await db.updateTable('articles').set(describedBy(record)).where('id', '=', id).execute();
  await db.deleteFrom('articleProfiles').where('article', '=', id).execute();
  const indicators = db.selectFrom('indicators').select('id').where('article', '=', id);
  await db.deleteFrom('indicatorProfiles').where('indicator', 'in', indicators).execute();
  await linkProfiles(db, id, record);
}
