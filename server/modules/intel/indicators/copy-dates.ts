import { sql } from 'kysely';
import type { DatePrecision } from '#contract/terms/intel.ts';
import { type IntelView, visibleArticles } from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';

export interface ArticleDate {
  published: number;
  datePrecision: DatePrecision;
}

/** Taken from each end of an article, since a list may grow at either. */
const SAMPLED = 50;
export const SHARE_OF_COPY = 0.8;
/** With fewer values than this, a second sighting looks just like a copy. */
export const FEWEST_TO_TELL = 3;

/** Some of an article's indicators, as `key`, `type` and the `text` that the index holds. */
export function sampleOf(article: number) {
  const end = (order: 'asc' | 'desc') => sql`select * from (
    select key, type, iif(type in ('url', 'domain'), value, '') as text from indicators
    where article = ${article} and context is null order by id ${sql.raw(order)} limit ${SAMPLED})`;
  return sql`(${end('asc')} union ${end('desc')})`;
}

/**
 * The date of the report that an undated list is a copy of: a file of the same report, or one that
 * holds nearly all of its values. Without it, the text of a 2015 report would count as today's.
 */
export async function dateOfCopy(
  { db, sourceIds }: IntelView,
  { id, report }: { id: number; report: string | null },
): Promise<ArticleDate | undefined> {
  const { rows } = await sql<ArticleDate>`
    with sample as ${sampleOf(id)}, holders as (
      select held.article from sample cross join indicators as held
      where held.key = sample.key and held.type = sample.type
        and iif(held.type in ('url', 'domain'), held.value, '') = sample.text
      group by held.article
      having count(*) >= max(${FEWEST_TO_TELL}, ${SHARE_OF_COPY} * (select count(*) from sample))
      union select id from articles where report = ${report}
    )
    select published, datePrecision from holders cross join articles on articles.id = holders.article
    where published is not null and kind in ('list', 'report') and ${oneOf('source', sourceIds)}
    order by published desc limit 1`.execute(db);
  return rows[0];
}

/** The borrowed dates of all undated lists, by the list's id. They move with other articles. */
export type CopyDates = Record<number, number>;

export async function readCopyDates(intel: IntelView): Promise<CopyDates> {
  const undated = await visibleArticles(intel)
    .select(['id', 'report'])
    .where('kind', '=', 'list')
    .where('published', 'is', null)
    .execute();
  const dates: CopyDates = {};
  for (const list of undated) {
    const date = await dateOfCopy(intel, list);
    if (date) dates[list.id] = date.published;
  }
  return dates;
}

/** The keys of the lists whose date differs between two readings. */
export async function redatedKeys(
  { db }: IntelView,
  [before, after]: [CopyDates, CopyDates],
  limit: number,
): Promise<string[]> {
  const ids = Object.keys({ ...before, ...after }).map(Number);
  const redated = ids.filter((id) => before[id] !== after[id]);
  const keys = db.selectFrom('indicators').select('key').where(oneOf('article', redated));
  return (await keys.limit(limit).execute()).map(({ key }) => key);
}
