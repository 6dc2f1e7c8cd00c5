import { sql } from 'kysely';
import { readBlock } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { TypedValue } from '#server/records/intel.ts';
import {
  addressKey,
  beneath,
  hostKey,
  type Key,
  type KeyRange,
  keyText,
  keyType,
  parentKeys,
  textKey,
  within,
} from '#server/records/keys.ts';

// Indicators and warning lists are keyed as sightings are, so that either finds the other. A URL
// goes under its host, and a block under `b`, the key of its first address and its prefix length.

interface Placement {
  key: string;
  prefix: number | null;
}

/** The key of a name, an address, a block or any other text. */
export function placeValue(text: string): Placement {
  const block = text.includes('/') ? readBlock(text) : null;
  if (block && block.first !== block.last) {
    return { key: `b${addressKey(block.first)}/${block.prefix}`, prefix: block.prefix };
  }
  const host = /[.:]/.test(text) ? hostKey(block?.first ?? text.replace(/^\*\./, '')) : null;
  return { key: host ?? textKey(text.toLowerCase()), prefix: null };
}

/**
 * `checkable` says that any contact with the key's host bears on the indicator. For a URL that is
 * so when it has no path, or when its host is a bare address.
 */
export function placeIndicator({ type, value }: TypedValue): Placement & { checkable: boolean } {
  if (type === 'url') {
    const { hostname, pathname, search, hash } = new URL(value);
    const { key } = placeValue(hostname);
    const isWholeHost = pathname + search + hash === '/' || keyType(key as Key) === 'ip';
    return { key, prefix: null, checkable: isWholeHost };
  }
  if (type !== 'domain' && type !== 'ip') {
    return { key: textKey(value.toLowerCase()), prefix: null, checkable: false };
  }
  const isSuffix = type === 'domain' && splitName(value.replace(/^\*\./, '')).kind === 'suffix';
  const { key, prefix } = placeValue(value);
  return { key, prefix, checkable: !isSuffix };
}

export function isBlockKey(key: string): boolean {
  return key.startsWith('b');
}

/** The name, address or block that a key stands for. */
export function textOfKey(key: string): string {
  if (!isBlockKey(key)) return keyText(key as Key);
  const [first = '', prefix] = key.slice(1).split('/');
  return `${keyText(first as Key)}/${prefix}`;
}

/** Every sighting key that falls under a name, an address or a block, itself included. */
export function rangeOfKey(key: string): KeyRange {
  const block = isBlockKey(key) ? readBlock(textOfKey(key)) : null;
  if (block) return within(block);
  const from = key as Key;
  return { from, to: keyType(from) === 'domain' ? beneath(from).to : from };
}

function blockKey(address: string, prefix: number): string {
  const whole = 1 + Math.floor(prefix / 4);
  const partial = Number.parseInt(address[whole] ?? '0', 16) & (0xf0 >> (prefix % 4));
  const first = address.slice(0, whole) + (partial & 0xf).toString(16);
  return `b${first.padEnd(address.length, '0')}/${prefix}`;
}

/** The keys of the parent domains, or the blocks of these prefix lengths, that take in a key. */
export function keysAbove(key: string, prefixes: readonly number[]): string[] {
  if (key.startsWith('n')) return parentKeys(key as Key);
  if (key.startsWith('t') || prefixes.length === 0) return [];
  const [address = '', own] = key.replace(/^b/, '').split('/');
  const bits = own === undefined ? (address.length - 1) * 4 : Number(own);
  return prefixes.filter((prefix) => prefix < bits).map((prefix) => blockKey(address, prefix));
}

/** Those of these keys that any article names, whoever may read it. */
export async function listedKeys(db: ReferenceDb, keys: readonly string[]): Promise<string[]> {
  const listed = db.selectFrom('indicators').select('key').where(oneOf('key', keys));
  return (await listed.execute()).map(({ key }) => key);
}

/** The prefix lengths of a table's blocks. It hops through the index and reads none of them twice. */
export async function prefixesIn(
  db: ReferenceDb,
  table: 'indicators' | 'warningEntries',
): Promise<number[]> {
  const { rows } = await sql<{ prefix: number }>`
    with recursive found (prefix) as (
      select -1
      union all
      select (select min(prefix) from ${sql.table(table)} where prefix > found.prefix)
      from found where prefix is not null
    )
    select prefix from found where prefix >= 0`.execute(db);
  return rows.map(({ prefix }) => prefix);
}
