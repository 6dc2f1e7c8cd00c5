import { CompiledQuery, type RawBuilder, sql, type SqlBool } from 'kysely';
import { INDEXED_VALUE } from '#server/modules/intel/tables.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { CLEARING_REASONS, type IndicatorRecord } from '#server/records/intel.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { placeIndicator } from './keys.ts';
import { settleVersions } from './versions.ts';

const MAX_NOTE_LENGTH = 1000;
/** A download's thread works beside that of the imports, and changes little of the index. */
const WRITER_CACHE_KIB = { file: 64 * 1024, download: 16 * 1024 };
const COLUMNS = `key, type, value, article, file, checkable, prefix, firstSeen, lastSeen, listedAt,
  validUntil, revoked, tlp, ref, modified, context, heading, note, link, tags, samples`.split(
  /,\s+/,
);
/** SQLite binds 32,766 values at most, and copies the pages that each statement changes. */
const ROWS_PER_STATEMENT = 1000;

const tlpOrder = (column: string): string =>
  `instr('clear green amber amber+strict red ', coalesce(${column}, '-') || ' ')`;

// One article may name a value twice. Two statements of it stand while either stands; two versions
// of one statement are settled by the newer.
const MERGED = {
  firstSeen: 'coalesce(min(firstSeen, excluded.firstSeen), firstSeen, excluded.firstSeen)',
  lastSeen: 'coalesce(max(lastSeen, excluded.lastSeen), lastSeen, excluded.lastSeen)',
  listedAt: 'coalesce(excluded.listedAt, listedAt)',
  validUntil: `iif(ref = excluded.ref,
    iif(excluded.modified > modified, excluded.validUntil, validUntil),
    max(validUntil, excluded.validUntil))`,
  revoked:
    'iif(ref = excluded.ref, max(revoked, excluded.revoked), min(revoked, excluded.revoked))',
  modified: 'iif(ref = excluded.ref, max(modified, excluded.modified), modified)',
  ref: 'iif(ref = excluded.ref, ref, null)',
  context: 'context',
  heading: 'coalesce(heading, excluded.heading)',
  note: `iif(instr(note, excluded.note) > 0 or length(note) > ${MAX_NOTE_LENGTH}, note,
    ltrim(note || '; ' || excluded.note, '; '))`,
  link: 'coalesce(link, excluded.link)',
  tags: 'coalesce(tags, excluded.tags)',
  samples: 'coalesce(excluded.samples, samples)',
};

// Where the roles differ, one statement replaces the other, by `weightOfRole`.
const weight = (context: string): string =>
  `iif(${context} is null, 1, iif(${context} in ('${CLEARING_REASONS.join("', '")}'), 2, 0))`;
const mergeColumn = ([column, merged]: [string, string]): [string, string] => [
  column,
  `case sign(${weight('excluded.context')} - ${weight('context')})
    when 0 then ${merged} when 1 then excluded.${column} else ${column} end`,
];

const MERGES: [column: string, merged: string][] = [
  ...Object.entries(MERGED).map(mergeColumn),
  ['tlp', `iif(${tlpOrder('excluded.tlp')} > ${tlpOrder('tlp')}, excluded.tlp, tlp)`],
  ['file', 'iif(file = excluded.file, file, null)'],
];
const MERGE = MERGES.map(([column, merged]) => `${column} = ${merged}`).join();
/** What a download says of a value takes the place of what the one before it said. */
const RELIST = MERGES.map(
  ([column, merged]) =>
    `${column} = iif(listedAt is excluded.listedAt, ${merged}, excluded.${column})`,
).join();

interface Placed {
  record: IndicatorRecord;
  article: number;
  file: number | null;
  place: ReturnType<typeof placeIndicator>;
}

function listOrNull(items: readonly string[] = []): string | null {
  return items.length > 0 ? JSON.stringify(items) : null;
}

function toRow({ record, article, file, place }: Placed): unknown[] {
  return [
    place.key,
    record.type,
    record.value,
    article,
    file,
    bit(place.checkable),
    place.prefix,
    record.firstSeen ?? null,
    record.lastSeen ?? null,
    record.listedAt ?? null,
    record.validUntil ?? null,
    bit(record.revoked ?? false),
    record.tlp ?? null,
    record.identity?.ref ?? null,
    record.identity?.modified ?? null,
    record.context ?? null,
    record.heading ?? null,
    record.note?.slice(0, MAX_NOTE_LENGTH) ?? '',
    record.link ?? null,
    listOrNull(record.tags),
    listOrNull(record.samples),
  ];
}

/** Leaves out the indicators of a version that a newer one has replaced. */
async function placeAll(db: ReferenceDb, source: number, records: IndicatorRecord[]) {
  const guids = [...new Set(records.map(({ article }) => article.guid))];
  const articles = await db
    .selectFrom('articles')
    .select(['id', 'origin', 'version'])
    .where('source', '=', source)
    .where(oneOf('origin', guids))
    .execute();
  const byOrigin = new Map(articles.map((article) => [article.origin, article]));
  const files = await db
    .selectFrom('articleFiles')
    .select(['id', 'guid', 'article'])
    .where('source', '=', source)
    .where(oneOf('guid', guids))
    .execute();
  const byGuid = new Map(files.map((file) => [file.guid, file]));

  return records.flatMap((record): Placed[] => {
    const file = byGuid.get(record.article.guid);
    if (file) {
      return [{ record, article: file.article, file: file.id, place: placeIndicator(record) }];
    }
    const stored = byOrigin.get(record.article.guid);
    if (stored?.version !== record.article.version) return [];
    return [{ record, article: stored.id, file: null, place: placeIndicator(record) }];
  });
}

async function linkProfiles(db: ReferenceDb, placed: Placed[]): Promise<void> {
  const links = placed.flatMap(({ record, article, place }) =>
    (record.subjects ?? []).map((ref) => [place.key, record.type, record.value, article, ref]),
  );
  if (links.length === 0) return;
  const json = JSON.stringify(links);
  await sql`
    insert or ignore into indicatorProfiles
    select indicators.id, link.value ->> 4 from json_each(${json}) as link
    cross join indicators on indicators.key = link.value ->> 0 and indicators.type = link.value ->> 1
      and ${INDEXED_VALUE} = iif(link.value ->> 1 in ('url', 'domain'), link.value ->> 2, '')
      and +article = link.value ->> 3`.execute(db);
  await sql`
    insert or ignore into articleProfiles
    select distinct value ->> 3, value ->> 4, 0 from json_each(${json})`.execute(db);
}

/** A later bundle may revoke an indicator, or move its expiry, in whichever article holds it. */
async function shareStatus(db: ReferenceDb, source: number, placed: Placed[]): Promise<void> {
  const refs = placed.flatMap(({ record }) => record.identity?.ref ?? []);
  if (refs.length === 0) return;
  const ofSource = sql`+article in (select id from articles where source = ${source})`;
  await sql`
    update indicators
    set revoked = newest.revoked, validUntil = newest.validUntil, modified = newest.latest
    from (
      select ref, max(modified) as latest, revoked, validUntil from indicators
      where ${oneOf('ref', refs)} and ${ofSource} group by ref having count(*) > 1
    ) as newest
    where indicators.ref = newest.ref and modified < newest.latest and ${ofSource}`.execute(db);
}

/** Written by hand: the query builder would take longer than SQLite does. */
async function insertRows(db: ReferenceDb, placed: Placed[]): Promise<void> {
  const rows = placed.map(toRow);
  // Most columns of most lists are empty, and binding their nulls costs as much as any value.
  const filled = [...COLUMNS.keys()].filter((column) => rows.some((row) => row[column] !== null));
  const values: unknown[] = [];
  for (const row of rows) for (const column of filled) values.push(row[column]);

  const names = filled.map((column) => COLUMNS[column]).join();
  const places = Array<string>(rows.length).fill(`(${filled.map(() => '?').join()})`);
  const update = placed[0]?.record.article.isDownload ? RELIST : MERGE;
  const statement = `insert into indicators (${names}) values ${places.join()}
    on conflict do update set ${update}`;
  await db.executeQuery(CompiledQuery.raw(statement, values));
}

/** Returns how many are new. */
export async function storeIndicators(
  db: ReferenceDb,
  source: number,
  records: IndicatorRecord[],
): Promise<number> {
  const placed = await placeAll(db, source, records);
  const before = await lastIndicatorId(db);
  for (const chunk of chunksOf(placed, ROWS_PER_STATEMENT)) await insertRows(db, chunk);
  await linkProfiles(db, placed);
  await shareStatus(db, source, placed);
  await settleVersions(db, placed);

  await sql`
    insert into indicatorCounts
    select article, type, checkable, count(*) from indicators not indexed
    where id > ${before} group by 1, 2, 3
    on conflict do update set count = count + excluded.count`.execute(db);
  const { added } = await db
    .selectFrom('indicators')
    .select((row) => row.fn.countAll<number>().as('added'))
    .where('id', '>', before)
    .executeTakeFirstOrThrow();
  return added;
}

export async function recountIndicators(db: ReferenceDb, article: number): Promise<void> {
  await db.deleteFrom('indicatorCounts').where('article', '=', article).execute();
  await sql`
    insert into indicatorCounts
    select article, type, checkable, count(*) from indicators
    where article = ${article} group by 1, 2, 3`.execute(db);
}

/** Cuts a range of ids into stretches of so many indicators. Feeds leave wide gaps between ids. */
export async function* idStretches(
  db: ReferenceDb,
  { after, upTo, size }: { after: number; upTo: number; size: number },
): AsyncIterable<RawBuilder<SqlBool>> {
  for (let from = after; from < upTo;) {
    const following = db.selectFrom('indicators').select('id').where('id', '>', from).orderBy('id');
    const last = await following
      .limit(1)
      .offset(size - 1)
      .executeTakeFirst();
    const to = Math.min(last?.id ?? upTo, upTo);
    yield sql`indicators.id > ${from} and indicators.id <= ${to}`;
    from = to;
  }
}

export async function lastIndicatorId(db: ReferenceDb): Promise<number> {
  const { id } = await db
    .selectFrom('indicators')
    .select((row) => row.fn.max<number | null>('id').as('id'))
    .executeTakeFirstOrThrow();
  return id ?? 0;
}

export const writeIndicators: ReferenceWriter<IndicatorRecord> = async (
  { reference },
  source,
  records,
) => {
  const cacheKib = WRITER_CACHE_KIB[records[0]?.article.isDownload ? 'download' : 'file'];
  await sql`pragma cache_size = ${sql.lit(-cacheKib)}`.execute(reference);
  const added = await storeIndicators(reference, source.id, records);
  return { added, merged: records.length - added };
};
