import { type SqlBool, sql } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { UNDATED_DNS } from '#server/records/dns-resolution.ts';
import { observedDays, placeOf } from './calendar.ts';
import { hashOfBody } from './documents.ts';
import { among } from './engine.ts';
import { SPAN } from './model.ts';
import { deleteCounted, lowerTotal } from './revise.ts';
import type { SightingsDb } from './schema.ts';

/** A row of the present month keeps the days that are not in the future. */
async function dropFutureDays(db: SightingsDb, source: number, latest: number): Promise<number> {
  const rows = await db
    .selectFrom('sightings')
    .selectAll()
    .where(among(db, 'source', [source]))
    .where('month', '<>', SPAN)
    .where('firstSeen', '<=', latest)
    .where('lastSeen', '>', latest)
    .execute();
  for (const row of rows) {
    const { subject, kind, attribute, value, month, firstSeen } = row;
    const dayStarts = observedDays(row).map((day) => day * DAY_MS);
    const kept = dayStarts.filter((start) => start <= firstSeen || start + DAY_MS <= latest);
    await db
      .updateTable('sightings')
      .set({
        lastSeen: Math.max(firstSeen, ...kept),
        days: kept.reduce((days, start) => days | placeOf(start).dayBit, 0),
      })
      .where((where) => where.and({ subject, kind, attribute, value, source, month }))
      .execute();
  }
  return rows.length;
}

/** Every sighting has a time, so DNS records with none become documents, dated by this move. */
async function keepUndated(db: SightingsDb, source: number): Promise<void> {
  const facts = await db
    .selectFrom('sightings')
    .select(['kind', 'subject', 'attribute', 'value'])
    .where(among(db, 'source', [source]))
    .where((where) => where.and({ kind: 'dns' as const, firstSeen: 0, lastSeen: 0 }))
    .distinct()
    .execute();
  const now = Date.now();
  const documents = facts.flatMap((fact) => {
    const body = JSON.stringify(fact);
    const document = { kind: UNDATED_DNS, source, body, hash: hashOfBody(body) };
    const keys = [...new Set([fact.subject, fact.value])];
    return keys.map((key) => ({ ...document, key, firstSeen: now, lastSeen: now }));
  });
  for (const chunk of chunksOf(documents, 200)) {
    await db.insertInto('documents').values(chunk).execute();
  }
  if (documents.length > 0) await lowerTotal(db, source, -documents.length);
}

/**
 * Mends the times that 0.1.0 stored and imports now refuse: 0, and those after `latest`. A row or
 * document with one sound end shrinks to that end, and one with none is deleted, apart from DNS
 * records of time 0. Call it inside a write. Returns how many were changed.
 */
export async function mendTimes(db: SightingsDb, source: number, latest: number): Promise<number> {
  const isSound = (column: string) => sql<SqlBool>`(${sql.ref(column)} between 1 and ${latest})`;
  const shrink = async (table: 'sightings' | 'documents'): Promise<number> => {
    const end = sql<number>`case when ${isSound('firstSeen')} then "firstSeen" else "lastSeen" end`;
    const { numUpdatedRows } = await db
      .updateTable(table)
      .set({ firstSeen: end, lastSeen: end })
      .where(among(db, 'source', [source]))
      .where(sql<SqlBool>`${isSound('firstSeen')} <> ${isSound('lastSeen')}`)
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  };

  const shrunk =
    (await dropFutureDays(db, source, latest)) +
    (await shrink('sightings')) +
    (await shrink('documents'));
  await keepUndated(db, source);
  const hasNoTime = sql<SqlBool>`${among(db, 'source', [source])} and not ${isSound('firstSeen')}`;
  const rows = await deleteCounted(db, 'sightings', source, hasNoTime);
  return shrunk + rows + (await deleteCounted(db, 'documents', source, hasNoTime));
}
