import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Ranking } from '#server/records/ranking.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';

export interface RankingInfo {
  rank: number;
  firstSeen: number;
  lastSeen: number;
  /** It is in the latest list. */
  current: boolean;
}

export const writeRankings: ReferenceWriter<Ranking> = async (
  { reference: db },
  { id: source },
  rankings,
  { now },
) => {
  if (rankings.some(({ opensList }) => opensList)) {
    await db.replaceInto('rankingLists').values({ source, importedAt: now }).execute();
  }
  let added = 0;
  for (const chunk of chunksOf(rankings)) {
    const stored = await db
      .insertInto('rankings')
      .values(
        chunk.map(({ name, rank }) => ({ name, rank, source, firstSeen: now, lastSeen: now })),
      )
      .onConflict((existing) =>
        existing.doUpdateSet(({ ref }) => ({ rank: ref('excluded.rank'), lastSeen: now })),
      )
      .returning('firstSeen')
      .execute();
    added += stored.filter(({ firstSeen }) => firstSeen === now).length;
  }
  return { added, merged: rankings.length - added };
};

/** By exact name: a popular domain says nothing about a host beneath it. */
export async function rankingsOf(
  reference: ReferenceDb,
  sources: readonly number[],
  names: readonly string[],
): Promise<Map<string, RankingInfo>> {
  const rows = await reference
    .selectFrom('rankingLists')
    .innerJoin('rankings', 'rankings.source', 'rankingLists.source')
    .select(['name', 'rank', 'firstSeen', 'lastSeen', 'importedAt'])
    .where(oneOf('rankingLists.source', sources))
    .where(oneOf('name', names))
    .orderBy('lastSeen')
    .execute();
  return new Map(
    rows.map(({ name, importedAt, ...info }) => [
      name,
      { ...info, current: info.lastSeen >= importedAt },
    ]),
  );
}

const POPULAR_UP_TO = 10_000;

/** The names at the top of each source's latest list: those among `names`, or else all. */
export async function popularAmong(
  reference: ReferenceDb,
  sources: readonly number[],
  names?: readonly string[],
): Promise<string[]> {
  const top = reference
    .selectFrom('rankingLists')
    .crossJoin('rankings')
    .select('name')
    .whereRef('rankings.source', '=', 'rankingLists.source')
    .where(oneOf('rankingLists.source', sources))
    .whereRef('lastSeen', '>=', 'importedAt')
    .where('rank', '<=', POPULAR_UP_TO);
  const rows = await (names ? top.where(oneOf('name', names)) : top).execute();
  return rows.map(({ name }) => name);
}
