import { sql } from 'kysely';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';

/**
 * When a feed last listed an indicator, for a query of indicators beside their articles. An old
 * report that a feed still carries is an archive, and says nothing of today.
 */
export const LAST_LISTED = sql<
  number | null
>`iif(indicators.listedAt is null or articles.kind = 'report', null, coalesce(
  (select confirmedAt from feedListings
    where feedListings.source = articles.source and feedListings.listedAt = indicators.listedAt),
  indicators.listedAt))`;

/** A feed was fetched and had not changed, so it still lists all that its latest edition did. */
export async function confirmListing(db: ReferenceDb, source: number, now: number): Promise<void> {
  await sql`
    replace into feedListings
    select source, max(listedAt), ${now} from articles cross join indicators on article = articles.id
    where source = ${source} and kind != 'report' and listedAt is not null group by source`.execute(
    db,
  );
}

export async function lastConfirmedAt(db: ReferenceDb, sources: number[]): Promise<number> {
  const { at } = await db
    .selectFrom('feedListings')
    .select(({ fn }) => fn.max('confirmedAt').as('at'))
    .where(oneOf('source', sources))
    .executeTakeFirstOrThrow();
  return at ?? 0;
}
