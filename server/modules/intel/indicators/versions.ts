// A TAXII collection is one article that changes an object at a time. Several of its objects may
// name one value, so each is kept here, and the value's row is worked out from them.
import { sql } from 'kysely';
import { TLP_LEVELS } from '#contract/terms/intel.ts';
import { INDEXED_VALUE } from '#server/modules/intel/tables.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { bit, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { IndicatorRecord } from '#server/records/intel.ts';

export const versionsMigration: Migration = {
  database: 'reference',
  name: '0510-indicator-versions',
  sql: `
    create table indicatorVersions (
      indicator integer not null references indicators on delete cascade,
      ref text not null,
      article integer not null,
      modified integer not null,
      revoked integer not null,
      validUntil integer,
      -- The position in TLP_LEVELS, or -1.
      tlpRank integer not null,
      primary key (indicator, ref)
    ) without rowid;
    create index indicatorVersionsByRef on indicatorVersions (article, ref);
  `,
};

interface Stored {
  record: IndicatorRecord;
  article: number;
  place: { key: string };
}

async function storeVersions(db: ReferenceDb, json: string): Promise<void> {
  await sql`
    insert into indicatorVersions
    select indicators.id, given.value ->> 'ref', article, given.value ->> 'modified',
      given.value ->> 'revoked', given.value ->> 'validUntil', given.value ->> 'tlpRank'
    from json_each(${json}) as given cross join indicators
    where indicators.key = given.value ->> 'key' and indicators.type = given.value ->> 'type'
      and ${INDEXED_VALUE} = iif(given.value ->> 'type' in ('url', 'domain'), given.value ->> 'value', '')
      and +article = given.value ->> 'article'
    on conflict do update set modified = excluded.modified, revoked = excluded.revoked,
      validUntil = excluded.validUntil, tlpRank = excluded.tlpRank
    where (excluded.modified, excluded.revoked) > (modified, revoked)`.execute(db);
}

/** Call it after the records' rows are written. */
export async function settleVersions(db: ReferenceDb, stored: Stored[]): Promise<void> {
  const versions = stored.flatMap(({ record, article, place: { key } }) => {
    const { type, value, identity, validUntil, tlp } = record;
    if (!identity?.inCollection) return [];
    const [revoked, tlpRank] = [bit(record.revoked ?? false), tlp ? TLP_LEVELS.indexOf(tlp) : -1];
    return { ...identity, key, type, value, article, revoked, validUntil, tlpRank };
  });
  if (versions.length === 0) return;
  await storeVersions(db, JSON.stringify(versions));

  const articles = [...new Set(versions.map(({ article }) => article))];
  const refs = versions.map(({ ref }) => ref);
  const isTouched = sql`${oneOf('article', articles)} and ${oneOf('ref', refs)}`;
  // An object no longer names a value that its newest version leaves out.
  await sql`
    update indicatorVersions as older set revoked = 1
    where ${isTouched} and modified < (select max(modified) from indicatorVersions
      where article = older.article and ref = older.ref)`.execute(db);

  // A value stands while any of its objects does, and only those give its expiry and marking.
  await sql`
    update indicators set revoked = settled.revoked, validUntil = settled.validUntil,
      tlp = iif(tlpRank < 0, null, ${JSON.stringify(TLP_LEVELS)} ->> max(tlpRank, 0))
    from (
      select indicator, min(revoked) as revoked,
        iif(max(not revoked and validUntil is null), null,
          max(validUntil) filter (where not revoked)) as validUntil,
        coalesce(max(tlpRank) filter (where not revoked), max(tlpRank)) as tlpRank
      from indicatorVersions
      where indicator in (select indicator from indicatorVersions where ${isTouched})
      group by indicator
    ) as settled
    where indicators.id = settled.indicator`.execute(db);
}
