import { sql } from 'kysely';
import type { AddressNetwork } from '#contract/routes/lookup/networks.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { untilWrite } from '#server/platform/db/until-write.ts';
import type { AsRange } from '#server/records/as-range.ts';
import { addressKey, type Key, keyText } from '#server/records/keys.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { blocksOf } from './blocks.ts';

/** A range replaces those of its source that start inside it, so a newer table wins. */
export const writeRanges: ReferenceWriter<AsRange> = async (
  { reference: db },
  { id: source },
  ranges,
) => {
  const edges = JSON.stringify(ranges.map(({ first, last }) => [first, last]));
  const { numDeletedRows } = await db
    .deleteFrom('asRanges')
    .where('source', '=', source)
    .where(
      'first',
      'in',
      sql<Key>`(select old.first from json_each(${edges}) edge cross join asRanges old
          where old.source = ${source} and old.first between edge.value ->> 0 and edge.value ->> 1)`,
    )
    .executeTakeFirstOrThrow();
  for (const chunk of chunksOf(ranges)) {
    const rows = chunk.map((range) => ({ ...range, source }));
    await db.replaceInto('asRanges').values(rows).execute();
  }
  const merged = Math.min(Number(numDeletedRows), ranges.length);
  return { added: ranges.length - merged, merged };
};

/**
 * The network of each address that is routed, by its normal spelling. Other texts are left out.
 * Where tables disagree, the source that was added last wins.
 */
export async function networksOf(
  db: ReferenceDb,
  sources: readonly number[],
  texts: readonly string[],
): Promise<Map<string, AddressNetwork>> {
  const networks = new Map<string, AddressNetwork>();
  const anyRange = () => db.selectFrom('asRanges').select('source').limit(1).executeTakeFirst();
  if (!(await untilWrite(db, 'any AS range', anyRange))) return networks;
  const keys = [...new Set(texts)].flatMap((text) => addressKey(text) ?? []);
  if (keys.length === 0) return networks;

  const { rows } = await sql<AsRange & { address: Key }>`
    select asked.value as address, range.*
    from json_each(${JSON.stringify(sources)}) source
    cross join json_each(${JSON.stringify(keys)}) asked
    cross join asRanges range
    where exists (select 1 from asRanges where source = source.value)
      and range.source = source.value
      and range.first = (
        select max(first) from asRanges where source = source.value and first <= asked.value
      )
      and range.last >= asked.value
      and range.asn > 0
    order by range.source`.execute(db);

  for (const { address, first, last, asn, name, country } of rows) {
    const block = blocksOf({ from: first, to: last }).find(({ to }) => address <= to);
    if (block) networks.set(keyText(address), { cidr: block.cidr, asn, name, country });
  }
  return networks;
}

/** The ranges that an AS announces, in the order of their addresses. */
export function rangesOfAs(
  db: ReferenceDb,
  sources: readonly number[],
  asn: number,
): Promise<Omit<AsRange, 'asn'>[]> {
  return db
    .selectFrom('asRanges')
    .select(['first', 'last', 'name', 'country'])
    .where('asn', '=', asn)
    .where(oneOf('source', sources))
    .groupBy(['first', 'last'])
    .orderBy('first')
    .execute();
}
