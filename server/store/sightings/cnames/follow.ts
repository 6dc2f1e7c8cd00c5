// An alias has the addresses of its CNAME's target. They are not stored under the alias, so a
// selection with `followCnames` gains them as it is read.
import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { Key } from '#server/records/keys.ts';
import { placeOf } from '#server/store/sightings/calendar.ts';
import { among, rowsBy } from '#server/store/sightings/engine.ts';
import { type Row, type Selection, type Side, SPAN } from '#server/store/sightings/model.ts';
import { factId } from '#server/store/sightings/records.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import {
  matchKeys,
  rowQuery,
  scanRows,
  selectDistinct,
  selectRows,
} from '#server/store/sightings/select.ts';
import { type Chain, findChains } from './chains.ts';

export const ADDRESS_TYPES = ['A', 'AAAA'];

const CHAINS_A_STEP = 50;

/** The address records among a selection, or null if it has no CNAMEs to follow. */
function addressPart(selection: Selection): (Selection & { side: Side }) | null {
  const { followCnames, side, attributes = ADDRESS_TYPES, exceptAttributes } = selection;
  const wanted = ADDRESS_TYPES.filter(
    (type) => attributes.includes(type) && !exceptAttributes?.includes(type),
  );
  if (!followCnames || side === 'either' || wanted.length === 0) return null;
  return { ...selection, side, attributes: wanted };
}

/** The names at which chains may start or end: those asked for, or those that hold the addresses. */
async function chainEnds(db: SightingsDb, addresses: Selection): Promise<readonly Key[]> {
  const { side, keys, sources } = addresses;
  if (side === 'subject') return 'from' in keys ? [] : keys;

  // An address may have a million names, so the database picks those that have an alias.
  const table = rowsBy(db, 'value');
  const hasAlias = sql<boolean>`exists (
    select 1 from ${sql.table(table)} as link
    where link.value = ${sql.ref(`${table}.subject`)} and link.kind = 'dns'
      and link.attribute = 'CNAME' and ${among(db, 'link.source', sources)})`;
  const holders = rowQuery(db, addresses, 'value').clearSelect().select('subject').distinct();
  return untilWrite(db, `aliased names ${JSON.stringify(addresses)}`, async () =>
    (await holders.where(hasAlias).execute()).map(({ subject }) => subject),
  );
}

/** The stored rows of these names that hold a wanted address. */
async function* addressRows(
  db: SightingsDb,
  addresses: Selection,
  names: Iterable<Key>,
): AsyncIterable<Row[]> {
  const byName = { ...addresses, side: 'subject', keys: [...names] } as const;
  if (addresses.side === 'subject') return yield* scanRows(db, byName);
  yield await rowQuery(db, byName, 'subject')
    .where(matchKeys(db, 'value', addresses.keys))
    .execute();
}

/** A target's row as its alias had it: only while the chain held. */
function throughChain(row: Row, chain: Chain): Row | null {
  const firstSeen = Math.max(row.firstSeen, chain.firstSeen);
  const lastSeen = Math.min(row.lastSeen, chain.lastSeen);
  if (firstSeen > lastSeen) return null;
  const daysBetween = placeOf(lastSeen).dayBit * 2 - placeOf(firstSeen).dayBit;
  const days = row.days & daysBetween;
  if (days === 0 && row.month !== SPAN) return null;
  return { ...row, subject: chain.alias, via: row.subject, firstSeen, lastSeen, days };
}

/**
 * The rows that CNAMEs add to a selection, a page at a time. `ends` saves a query where the caller
 * has already read the names that hold the addresses.
 */
export async function* rowsBehindCnames(
  db: SightingsDb,
  selection: Selection,
  ends?: readonly Key[],
): AsyncIterable<Row[]> {
  const addresses = addressPart(selection);
  if (!addresses) return;

  // Some sensors store an answer under several names of its chain. So that it counts once, an
  // alias takes each source's record only from the nearest name that has it, itself included.
  const nearest = new Map<string, number>();
  const idOf = (row: Row): string => `${factId(row)}\0${row.source}`;
  function follow(row: Row, chain: Chain): Row[] {
    const followed = throughChain(row, chain);
    if (!followed || (nearest.get(idOf(followed)) ?? Infinity) < chain.length) return [];
    nearest.set(idOf(followed), chain.length);
    return [followed];
  }

  for await (const found of findChains(db, addresses, ends ?? (await chainEnds(db, addresses)))) {
    for (const chains of chunksOf(found, CHAINS_A_STEP)) {
      for await (const own of addressRows(db, addresses, new Set(chains.map((c) => c.alias)))) {
        for (const row of own) nearest.set(idOf(row), 0);
      }
      const byTarget = groupBy(chains, ({ target }) => target);
      for await (const rows of addressRows(db, addresses, byTarget.keys())) {
        yield rows.flatMap((row) =>
          (byTarget.get(row.subject) ?? []).flatMap((chain) => follow(row, chain)),
        );
      }
    }
  }
}

/** The same rows at once, or null if there are more than `limit`. */
export async function fewRowsBehindCnames(
  db: SightingsDb,
  selection: Selection,
  limit: number,
  ends?: readonly Key[],
): Promise<Row[] | null> {
  let rows: Row[] = [];
  for await (const page of rowsBehindCnames(db, selection, ends)) {
    rows = rows.concat(page);
    if (rows.length > limit) return null;
  }
  return rows;
}

/** A selection's rows with those behind its CNAMEs, or null if there are more than `limit`. */
export async function selectFollowed(
  db: SightingsDb,
  selection: Selection,
  limit: number,
): Promise<Row[] | null> {
  const stored = await selectRows(db, selection, limit);
  if (!stored || !selection.followCnames) return stored;
  const holders =
    selection.side === 'value' ? [...new Set(stored.map(({ subject }) => subject))] : undefined;
  const followed = await fewRowsBehindCnames(db, selection, limit - stored.length, holders);
  return followed && [...stored, ...followed];
}

/** Up to `limit` different keys on one side of the same rows. */
export async function distinctFollowed(
  db: SightingsDb,
  selection: Selection,
  side: Side,
  limit: number,
): Promise<Key[]> {
  const keys = new Set(await selectDistinct(db, selection, side, limit));
  for await (const page of keys.size < limit ? rowsBehindCnames(db, selection) : []) {
    for (const row of page) keys.add(row[side]);
    if (keys.size >= limit) break;
  }
  return [...keys].slice(0, limit);
}
