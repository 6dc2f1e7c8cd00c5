import { posix } from 'node:path';
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { recountIndicators } from '#server/modules/intel/indicators/write-indicators.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { INDEXED_VALUE } from '#server/modules/intel/tables.ts';
import { countRows, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import type { EditionRecord } from '#server/records/intel.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import type { Source } from '#server/store/sources/sources.ts';
import { describeFromFiles } from './article-files.ts';
import { getArticle, isKnownAs, PUBLISHED } from './articles.ts';

// An edition is imported as an article of its own, and moves into the earlier one only once it is
// whole. An import that fails or is cancelled thus takes nothing off the list.

/** The earlier edition: an article, but for what its other files hold. */
interface Earlier {
  article: number;
  otherFiles: number[];
}

const MOST_CANDIDATES = 10;

/** The source of an uploaded list, to which its next edition has to go. */
export async function sourceOfList(services: Services, tenantId: number, guid: string) {
  const intel = await intelViewOf(services, { tenantId });
  const article = await getArticle(intel, guid);
  const source = intel.sources.all.find(({ id }) => id === article.source);
  if (article.kind === 'list' && source?.tenantId === tenantId) return source.name;
  throw invalid(`"${article.title}" is not a list that your organization imported.`, 'editionOf');
}

export async function holdsEditionsOf({ reference }: Services, source: Source, path: string) {
  const replaced = await reference
    .selectFrom('articleFiles')
    .select('id')
    .where((where) => where.and({ source: source.id, name: posix.basename(path), replaced: 1 }))
    .executeTakeFirst();
  return replaced !== undefined;
}

function rowsOf(article: number): RawBuilder<SqlBool> {
  return sql`indicators.article = ${article}`;
}

/** When an edition listed its values, from which they age. */
function dateOf(article: number): RawBuilder<number> {
  return sql`(select ${PUBLISHED} from articles where id = ${article})`;
}

/** A value with no file is in several. */
function rowsOfEdition({ article, otherFiles }: Earlier): RawBuilder<SqlBool> {
  if (otherFiles.length === 0) return rowsOf(article);
  return sql`${rowsOf(article)} and indicators.file is not null and not ${oneOf('indicators.file', otherFiles)}`;
}

/** Whether the value of an `indicators` row is also in another article. */
function isAlsoIn(
  article: number,
  condition: RawBuilder<unknown> = sql`true`,
): RawBuilder<SqlBool> {
  return sql`exists (
    select 1 from indicators as twin indexed by indicatorsByKey
    where twin.key = indicators.key and twin.type = indicators.type
      and iif(twin.type in ('url', 'domain'), twin.value, '') = ${INDEXED_VALUE}
      and twin.article = ${article} and ${condition})`;
}

async function areMostShared(db: ReferenceDb, earlier: Earlier, newer: number): Promise<boolean> {
  const count = (condition: RawBuilder<SqlBool>): Promise<number> =>
    countRows(db.selectFrom('indicators').where(condition));
  // What left the list in still earlier editions is no longer among its entries.
  const replaced = sql`(select id from articleFiles where article = ${earlier.article} and replaced)`;
  const sizes = [
    await count(rowsOf(newer)),
    await count(sql`${rowsOfEdition(earlier)} and coalesce(file, 0) not in ${replaced}`),
  ];
  const isListed = sql`coalesce(twin.file, 0) not in ${replaced}`;
  const shared = await count(sql`${rowsOf(newer)} and ${isAlsoIn(earlier.article, isListed)}`);
  return shared * 2 > Math.max(...sizes);
}

/** The latest list in the source that has this file's name and most of its entries. */
async function findEarlier(
  db: ReferenceDb,
  file: { article: number; source: number; name: string; pathTitle: string | null },
  { stem }: EditionRecord,
): Promise<Earlier | undefined> {
  const files = db.selectFrom('articleFiles').where('source', '=', file.source);
  const namesakes = files
    .where('name', '=', file.name)
    .where('pathTitle', 'is', file.pathTitle)
    .select('article');
  // Release 0.1.0 kept a file's name only as its title.
  const isOldNamesake = sql<SqlBool>`(kind = 'list' and version = 0 and title = ${stem}
    and id not in ${files.select('article')})`;
  const candidates = await db
    .selectFrom('articles')
    .select('id')
    .where('source', '=', file.source)
    .where('id', '<', file.article)
    .where((where) => where.or([where('id', 'in', namesakes), isOldNamesake]))
    .orderBy('id', 'desc')
    .limit(MOST_CANDIDATES)
    .execute();

  for (const { id: article } of candidates) {
    const others = await files
      .select('id')
      .where((where) => where.and({ article, replaced: 0 }))
      .where('name', '!=', file.name)
      .execute();
    const earlier = { article, otherFiles: others.map(({ id }) => id) };
    if (await areMostShared(db, earlier, file.article)) return earlier;
  }
  return undefined;
}

async function namedEarlier(db: ReferenceDb, source: number, guid: string) {
  const found = await db
    .selectFrom('articles')
    .select('id')
    .where('source', '=', source)
    .where(isKnownAs(guid))
    .orderBy('id')
    .executeTakeFirst();
  return found && { article: found.id, otherFiles: [] };
}

/** Moves an article's values into the earlier edition's. Returns how many that one held already. */
async function fold(
  db: ReferenceDb,
  earlier: Earlier,
  newer: number,
  now: number,
): Promise<number> {
  const { article, otherFiles } = earlier;
  const remove = async (condition: RawBuilder<SqlBool>): Promise<number> =>
    Number((await db.deleteFrom('indicators').where(condition).executeTakeFirst()).numDeletedRows);

  const carried = await remove(sql`${rowsOfEdition(earlier)} and ${isAlsoIn(newer)}`);
  await db
    .updateTable('indicators')
    .set({ validUntil: now, listedAt: sql`coalesce(listedAt, ${dateOf(article)})` })
    .where(rowsOfEdition(earlier))
    .where(sql<SqlBool>`coalesce(validUntil > ${now}, true)`)
    .execute();

  // What is still in both articles is in another file of the report too.
  await db
    .updateTable('indicators')
    .set({ file: null })
    .where(rowsOf(article))
    .where(isAlsoIn(newer))
    .execute();
  const shared = await remove(sql`${rowsOf(newer)} and ${isAlsoIn(article)}`);
  await db
    .updateTable('indicators')
    .set({ article, listedAt: dateOf(newer) })
    .where(rowsOf(newer))
    .execute();

  await db
    .updateTable('articleFiles')
    .set({ replaced: 1 })
    .where('article', '=', article)
    .where((where) => where.not(oneOf('id', otherFiles)))
    .execute();
  await db.updateTable('articleFiles').set({ article }).where('article', '=', newer).execute();
  await db.deleteFrom('articles').where('id', '=', newer).execute();

  await recountIndicators(db, article);
  await describeFromFiles(db, article);
  return carried + shared;
}

/** Returns how many of the records that were counted as new were in the earlier edition. */
async function storeEdition(db: ReferenceDb, source: number, record: EditionRecord, now: number) {
  const files = db.selectFrom('articleFiles');
  const file = await files
    .selectAll()
    .where((where) => where.and({ guid: record.guid, source }))
    .executeTakeFirst();
  const isAlone = file && (await countRows(files.where('article', '=', file.article))) === 1;
  if (!isAlone) return 0;

  const earlier = record.of
    ? await namedEarlier(db, source, record.of)
    : await findEarlier(db, file, record);
  if (!earlier || earlier.article === file.article) return 0;
  return 1 + (await fold(db, earlier, file.article, now));
}

export const writeEditions: ReferenceWriter<EditionRecord> = async (
  { reference },
  source,
  records,
  { now },
) => {
  let known = 0;
  for (const record of records) known += await storeEdition(reference, source.id, record, now);
  return { added: -known, merged: known };
};
