import { type Key, keyType } from '#server/records/keys.ts';
import { placeOf } from '#server/store/sightings/calendar.ts';
import { otherSide, type Row, type Side, SPAN } from '#server/store/sightings/model.ts';
import { factId, groupRows } from '#server/store/sightings/records.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';

/** Resolvers give up at about this depth too. */
const LONGEST_CHAIN = 8;
const MOST_NAMES_FOLLOWED = 300;

/** A row as it applies to the name in `subject`. `via` is the name under which it is stored. */
export interface FollowedRow extends Row {
  via?: Key;
}

/** A chain of CNAMEs from `alias` to `target`, and when all its links held. */
interface Chain {
  alias: Key;
  target: Key;
  firstSeen: number;
  lastSeen: number;
}

const isCname = (row: Row): boolean => row.attribute === 'CNAME' && keyType(row.value) === 'domain';
const isAddress = (row: Row): boolean => keyType(row.value) === 'ip';

function chainsOf(rows: readonly Row[]): Chain[] {
  return groupRows(rows.filter(isCname)).map((record) => ({
    alias: record[0].subject,
    target: record[0].value,
    firstSeen: Math.min(...record.map((row) => row.firstSeen)),
    lastSeen: Math.max(...record.map((row) => row.lastSeen)),
  }));
}

/** A target's row as its alias had it: only while the chain held. */
function throughChain(row: FollowedRow, chain: Chain): FollowedRow[] {
  const firstSeen = Math.max(row.firstSeen, chain.firstSeen);
  const lastSeen = Math.min(row.lastSeen, chain.lastSeen);
  if (row.subject !== chain.target || firstSeen > lastSeen) return [];
  const daysBetween = placeOf(lastSeen).dayBit * 2 - placeOf(firstSeen).dayBit;
  const days = row.days & daysBetween;
  if (days === 0 && row.month !== SPAN) return [];
  return [{ ...row, subject: chain.alias, via: row.via ?? row.subject, firstSeen, lastSeen, days }];
}

/**
 * Adds to the DNS rows of a name the addresses behind its CNAMEs, or to those of an address the
 * aliases of its names. Null if there is too much to follow.
 */
export async function followCnames(
  store: SightingsStore,
  sources: readonly number[],
  side: Side,
  direct: Row[],
): Promise<FollowedRow[] | null> {
  const isLead = side === 'subject' ? isCname : (row: Row) => isAddress(row) || isCname(row);
  const attributes = side === 'subject' ? ['CNAME', 'A', 'AAAA'] : ['CNAME'];
  const visited = new Set(direct.map((row) => row[side]));
  const reached: Row[] = [];

  for (let step = direct, depth = 0; depth < LONGEST_CHAIN; depth++) {
    const leads = step.filter(isLead).map((row) => row[otherSide(side)]);
    const keys = [...new Set(leads)].filter((key) => !visited.has(key));
    if (keys.length === 0) break;
    for (const key of keys) visited.add(key);
    if (visited.size > MOST_NAMES_FOLLOWED) return null;
    const next = await store.fewRows({ sources, kinds: ['dns'], side, keys, attributes });
    if (!next) return null;
    reached.push(...next);
    step = next;
  }
  if (reached.length === 0) return direct;

  const asked = new Set(direct.map((row) => row[side]));
  const followed = spreadAddresses([...direct, ...reached]);
  return [...direct, ...followed.filter((row) => asked.has(row[side]))];
}

/** Hands each address row down every chain, to the aliases whose source did not store it itself. */
function spreadAddresses(rows: readonly Row[]): FollowedRow[] {
  const chains = chainsOf(rows);
  const ofSource = (row: Row): string => `${factId(row)}\0${row.source}`;
  let step: FollowedRow[] = rows.filter(isAddress);
  const held = new Set(step.map(ofSource));
  const followed: FollowedRow[] = [];

  for (let depth = 0; depth < LONGEST_CHAIN && step.length > 0; depth++) {
    step = step
      .flatMap((row) => chains.flatMap((chain) => throughChain(row, chain)))
      .filter((row) => !held.has(ofSource(row)));
    for (const row of step) held.add(ofSource(row));
    followed.push(...step);
  }
  return followed;
}
