import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WarningRole } from '#server/records/intel.ts';
import { isBlockKey, keysAbove, placeValue, prefixesIn } from './keys.ts';

export interface Warning {
  /** The list's. */
  name: string;
  role: WarningRole;
  /** The list holds the value itself, and not only a parent domain or a block. */
  isExact: boolean;
}

/** Whether the list speaks for all that it holds. Popular sites and platforms have finer rules. */
export function isBenign({ role }: Warning): boolean {
  return role === 'benign' || role === 'parking';
}

/** What meets at a CDN, a parking page or a sinkhole is unrelated. A dynamic name has one owner. */
export function isSharedByStrangers({ role }: Warning): boolean {
  return role !== 'dynamic-dns';
}

/** The warning lists that hold each of these names, addresses, blocks or hashes, if any do. */
export async function findWarnings(
  { db, sourceIds }: IntelView,
  texts: readonly string[],
): Promise<Map<string, Warning[]>> {
  const found = new Map<string, Warning[]>();
  const lists = await db
    .selectFrom('warningLists')
    .select(['id', 'name', 'role'])
    .where(oneOf('source', sourceIds))
    .orderBy('name')
    .execute();
  if (lists.length === 0) return found;

  const prefixes = await prefixesIn(db, 'warningEntries');
  const asked = texts.map((text) => {
    const { key } = placeValue(text);
    return { text, key, above: keysAbove(key, prefixes) };
  });
  const entries = db.selectFrom('warningEntries').select(['key', 'list', 'match']);
  const keys = [...new Set(asked.flatMap(({ key, above }) => [key, ...above]))];
  const byKey = groupBy(await entries.where(oneOf('key', keys)).execute(), ({ key }) => key);
  const substrings = await entries.where('match', '=', sql.lit('substring')).execute();

  for (const { text, key, above } of asked) {
    const wider = above.flatMap((each) => byKey.get(each) ?? []);
    const holding = [
      ...(byKey.get(key) ?? []),
      ...wider.filter((entry) => entry.match === 'beneath' || isBlockKey(entry.key)),
      ...substrings.filter((entry) => text.includes(entry.key.slice(1))),
    ];
    if (holding.length === 0) continue;
    const held = lists.filter(({ id }) => holding.some(({ list }) => list === id));
    const distinct = new Map(
      held.map(({ id, name, role }) => {
        const isExact = holding.some((entry) => entry.list === id && entry.key === key);
        return [name, { name, role, isExact }];
      }),
    );
    if (distinct.size > 0) found.set(text, [...distinct.values()]);
  }
  return found;
}
