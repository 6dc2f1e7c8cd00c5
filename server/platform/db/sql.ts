import { type RawBuilder, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';

/** `column in (…)` for a list of any length, bound as one value. */
export function oneOf(column: string, values: readonly (string | number)[]): RawBuilder<SqlBool> {
  if (values.length === 1) return sql`${sql.ref(column)} = ${values[0]}`;
  return sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`;
}

/** The column holds this text, in any ASCII case. Wildcards in the text match only themselves. */
export function contains(column: string, text: string): RawBuilder<SqlBool> {
  return sql`${sql.ref(column)} like ${`%${text.replace(/[\\%_]/g, '\\$&')}%`} escape '\\'`;
}

export async function countRows<Tables, Name extends keyof Tables>(
  query: SelectQueryBuilder<Tables, Name, object>,
): Promise<number> {
  const counted = query.select(({ fn }) => fn.countAll<number>().as('total'));
  return ((await counted.executeTakeFirstOrThrow()) as { total: number }).total;
}

/** SQLite has no booleans. */
export type Bit = 0 | 1;

export function bit(value: boolean): Bit {
  return value ? 1 : 0;
}

/** Slices of a list, for statements that bind a few values for each of its items. */
export function* chunksOf<Item>(items: readonly Item[], size = 500): Iterable<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
