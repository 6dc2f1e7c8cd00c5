import { strictestTlp } from '#contract/terms/intel.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { type ArticleFile, type ArticleRecord, guidOf } from '#server/records/intel.ts';
import { insertArticle, linkProfiles, listOf } from './insert-article.ts';

type FileRecord = ArticleRecord & { file: ArticleFile };

/** Older editions beyond these add nothing to a description. */
const MOST_FILES_READ = 200;

/** Describes an article anew from its files. The file with the surest title speaks first. */
export async function describeFromFiles(db: ReferenceDb, id: number): Promise<void> {
  const article = await db
    .selectFrom('articles')
    .select(['guid', 'source', 'version', 'tlp'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const rows = await db
    .selectFrom('articleFiles')
    .select(['id', 'record', 'replaced'])
    .where('article', '=', id)
    .orderBy('replaced')
    .orderBy('name')
    .orderBy('id', 'desc')
    .limit(MOST_FILES_READ)
    .execute();
  const files = rows
    .map(({ record, ...row }) => ({ ...(JSON.parse(record) as FileRecord), ...row }))
    .sort((a, b) => b.file.titleRank - a.file.titleRank);
  // An edition does not rename its list by the name of its file.
  const [titled] = files
    .filter(({ file }) => file.titleRank === files[0]?.file.titleRank)
    .toSorted((a, b) => (a.title === a.file.pathTitle ? a.id - b.id : 0));
  const dated = files.filter(({ published, replaced }) => published !== null && !replaced);
  const date = dated.find(({ datePrecision }) => datePrecision !== 'month') ?? dated[0];

  // Of two sources' copies the higher version is shown, so two that have both grown must part.
  const grownCopy = await db
    .selectFrom('articles')
    .select('id')
    .where('guid', '=', article.guid)
    .where('id', '!=', id)
    .where('version', '>', 0)
    .executeTakeFirst();
  await db
    .updateTable('articles')
    .set({
      guid: grownCopy ? guidOf(`${article.guid} ${article.source}`) : article.guid,
      version: article.version + 1,
      title: titled?.title,
      publisher: files.find(({ publisher }) => publisher)?.publisher ?? null,
      published: date?.published ?? null,
      datePrecision: date?.datePrecision ?? 'day',
      tlp: strictestTlp([article.tlp, ...files.map(({ tlp }) => tlp ?? null)]),
      links: listOf(files.flatMap(({ references = [] }) => references)),
      cves: listOf(files.flatMap(({ cves = [] }) => cves)),
    })
    .where('id', '=', id)
    .execute();

  await db.deleteFrom('articleProfiles').where('article', '=', id).execute();
  await linkProfiles(db, id, {
    mentions: files.flatMap(({ mentions = [] }) => mentions),
    subjects: files.flatMap(({ subjects = [] }) => subjects),
  });
}

/** The article of a file's report. A second file of one name begins another report, or an edition. */
async function articleToJoin(db: ReferenceDb, source: number, { report, file }: FileRecord) {
  if (!report) return undefined;
  const files = db.selectFrom('articleFiles').innerJoin('articles', 'articles.id', 'article');
  const latest = await files
    .select('article')
    .where('report', '=', report)
    .where('articles.source', '=', source)
    .orderBy('article', 'desc')
    .executeTakeFirst();
  if (!latest) return undefined;

  const namesake = await files
    .select('article')
    .where('article', '=', latest.article)
    .where('name', '=', file.name)
    .executeTakeFirst();
  return namesake ? undefined : latest.article;
}

/** Stores an imported list or report, in its report's article if there is one. Returns whether it began one. */
export async function storeFile(
  db: ReferenceDb,
  source: number,
  record: FileRecord,
  now: number,
): Promise<boolean> {
  const { guid, file } = record;
  const known = await db
    .selectFrom('articleFiles')
    .select(['id', 'replaced'])
    .where((where) => where.and({ guid, source }))
    .executeTakeFirst();
  const begun = await db
    .selectFrom('articles')
    .select('id')
    .where((where) => where.and({ source, origin: guid }))
    .executeTakeFirst();
  // Release 0.1.0 kept no files, so its articles are known by their guid alone.
  if (known ? !known.replaced : begun) return false;

  // A list may go back to what an earlier edition held, whose place in the history stays.
  const spareGuid = guidOf(`${guid} ${known?.id}`);
  if (known) {
    await db
      .updateTable('articleFiles')
      .set({ guid: spareGuid })
      .where('id', '=', known.id)
      .execute();
  }

  const joined = await articleToJoin(db, source, record);
  const article =
    joined ?? (await insertArticle(db, source, { ...record, guid: known ? spareGuid : guid }, now));
  const { name, pathTitle } = file;
  await db
    .insertInto('articleFiles')
    .values({
      article,
      source,
      guid,
      name,
      pathTitle,
      importedAt: now,
      record: JSON.stringify(record),
    })
    .execute();
  if (joined) await describeFromFiles(db, joined);
  return !joined;
}
