import type { Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { anyOf } from './engine.ts';
import type { Selection, Side } from './model.ts';
import { rolledUpActivity } from './rollup-reads.ts';
import type { SightingsDb } from './schema.ts';
import { rowQuery } from './select.ts';

/** The first and last time of the rows of one kind under one key. */
export interface KeyPeriod {
  /** For a range, its first key. */
  key: Key;
  kind: Kind;
  firstSeen: number;
  lastSeen: number;
}

type OneSided = Selection & { side: Side };

async function aggregate(db: SightingsDb, selection: OneSided): Promise<KeyPeriod[]> {
  const { side, keys } = selection;
  const byKind = rowQuery(db, selection, side)
    .clearSelect()
    .select(({ fn }) => [
      'kind',
      fn.min('firstSeen').as('firstSeen'),
      fn.max('lastSeen').as('lastSeen'),
    ]);
  if (!('from' in keys)) return byKind.select(`${side} as key`).groupBy([side, 'kind']).execute();
  return (await byKind.groupBy('kind').execute()).map((period) => ({ ...period, key: keys.from }));
}

/** Loads no rows: the database works the times out, and a busy key has them in its rollup. */
export async function selectPeriods(db: SightingsDb, selection: OneSided): Promise<KeyPeriod[]> {
  const { side, keys, kinds } = selection;
  if ('from' in keys) return aggregate(db, selection);

  const rollups = await db
    .selectFrom('rollups')
    .select('key')
    .where('side', '=', side)
    .where(anyOf(db, 'key', keys))
    .execute();
  const busy = new Set(rollups.map(({ key }) => key));
  const periods = await aggregate(db, { ...selection, keys: keys.filter((key) => !busy.has(key)) });

  for (const key of busy) {
    for (const kind of kinds) {
      const one = { ...selection, keys: [key], kinds: [kind] };
      const activity = await rolledUpActivity(db, one, {});
      if (!activity) periods.push(...(await aggregate(db, one)));
      const { firstSeen = null, lastSeen = null } = activity ?? {};
      if (firstSeen !== null && lastSeen !== null) periods.push({ key, kind, firstSeen, lastSeen });
    }
  }
  return periods;
}
