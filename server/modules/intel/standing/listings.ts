import { sql } from 'kysely';
import { UNTIL_REVOKED_TAG } from '#contract/terms/lists.ts';
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';

/** In `feedListings`, it stands for the last day on which the feed could be fetched. */
const ANY_EDITION = 0;
const LAST_FETCHED = sql`coalesce((select confirmedAt from feedListings
  where feedListings.source = articles.source and feedListings.listedAt = ${sql.lit(ANY_EDITION)}),
  articles.importedAt)`;

const QUOTED_TAG = sql.lit(JSON.stringify(UNTIL_REVOKED_TAG));
const IS_KEPT_CURRENT = sql`(instr(indicators.tags, ${QUOTED_TAG}) or instr(articles.tags, ${QUOTED_TAG}))`;

/**
 * When a feed last listed an indicator, for a query of indicators beside their articles. An old
 * report that a feed still carries is an archive, and says nothing of today.
 */
export const LAST_LISTED = sql<number | null>`iif(${IS_KEPT_CURRENT}, ${LAST_FETCHED},
  iif(indicators.listedAt is null or articles.kind = 'report', null, coalesce(
  (select confirmedAt from feedListings
    where feedListings.source = articles.source and feedListings.listedAt = indicators.listedAt),
  indicators.listedAt)))`;

/** A feed was fetched and had not changed, so it still lists all that its latest edition did. */
export async function confirmListing(db: ReferenceDb, source: number, now: number): Promise<void> {
  await sql`
    replace into feedListings
    select source, max(listedAt), ${now} from articles cross join indicators on article = articles.id
    where source = ${source} and kind != 'report' and listedAt is not null group by source`.execute(
    db,
  );
}

/** A feed was read to its end, so what its publisher keeps current and has not revoked still stands. */
export async function confirmFetch(db: ReferenceDb, source: number, now: number): Promise<void> {
  const row = { source, listedAt: ANY_EDITION, confirmedAt: dayNumber(now) * DAY_MS };
  await db.transaction().execute(async (change) => {
    // After a gap, entries that had faded count again, though none of them has changed.
    await sql`
      insert into indicatorChanges (key, article, effect)
      select key, article, 0 from articles cross join indicators on article = articles.id
      where source = ${source} and ${LAST_FETCHED} < ${row.confirmedAt - DAY_MS}`.execute(change);
    await change.replaceInto('feedListings').values(row).execute();
  });
}

/** Differs once any of these feeds has been fetched on a new day. Standings age by the day. */
export async function fetchDaysStamp(db: ReferenceDb, sources: number[]): Promise<number> {
  const { days } = await db
    .selectFrom('feedListings')
    .select(sql<number>`total(confirmedAt)`.as('days'))
    .where(oneOf('source', sources))
    .where('listedAt', '=', ANY_EDITION)
    .executeTakeFirstOrThrow();
  return days;
}
