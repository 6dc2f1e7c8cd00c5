import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Fact } from '#server/records/fact.ts';
import { among } from '#server/store/sightings/engine.ts';
import { SPAN, type State } from '#server/store/sightings/model.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { fingerprintOfDocument, fingerprintOfRow } from './entries.ts';

// Rows and documents as undo sees them: a key, a fingerprint and a state.

export type Table = 'sightings' | 'documents';

export interface Stored extends State {
  key: Record<string, string | number>;
  month: number;
  fingerprint: bigint;
}

const FACT = ['subject', 'kind', 'attribute', 'value', 'source'];
const KEYS = { sightings: [...FACT, 'month'], documents: ['kind', 'key', 'source', 'hash'] };
const NUMBERS = {
  sightings: sql`"firstSeen", "lastSeen", count, days`,
  documents: sql`"firstSeen", "lastSeen", 0 as count, 0 as days`,
};
const PAGE_ROWS = 10_000;
const KEYS_PER_STATEMENT = 200;

const listOf = (columns: string[]) => sql.join(columns.map((column) => sql.ref(column)));

/** The source's rows or documents that meet a condition, a page at a time from `start` on. */
export async function* scanStored(
  db: SightingsDb,
  table: Table,
  source: number,
  condition: RawBuilder<SqlBool>,
  start = sql`true`,
): AsyncIterable<Stored[]> {
  const key = listOf(KEYS[table]);
  for (let after = start; ;) {
    const { rows } = await sql<State & Fact & { month: number; key: string; hash: string }>`
      select ${key}, ${NUMBERS[table]} from ${sql.table(table)}
      where ${after} and ${among(db, 'source', [source])} and ${condition}
      order by ${key} limit ${sql.lit(PAGE_ROWS)}`.execute(db);
    const page = rows.map(({ firstSeen, lastSeen, count, days, ...columns }): Stored => {
      const isRow = table === 'sightings';
      const fingerprint = isRow ? fingerprintOfRow(columns) : fingerprintOfDocument(columns);
      const month = isRow ? columns.month : SPAN;
      return { key: columns, month, fingerprint, firstSeen, lastSeen, count, days };
    });
    yield page;

    const last = page[PAGE_ROWS - 1];
    if (!last) return;
    after = sql`(${key}) > (${sql.join(KEYS[table].map((column) => last.key[column]))})`;
  }
}

function isAnyOf(stored: Stored[], columns: string[]): RawBuilder<SqlBool> {
  const isOne = ({ key }: Stored) =>
    sql.join(
      columns.map((column) => sql`${sql.ref(column)} = ${key[column]}`),
      sql` and `,
    );
  return sql`(${sql.join(stored.map(isOne), sql` or `)})`;
}

/** Returns how many records the source lost: a fact is one until its last month has gone. */
async function deleteStored(db: SightingsDb, table: Table, stored: Stored[]): Promise<number> {
  await db.deleteFrom(table).where(isAnyOf(stored, KEYS[table])).execute();
  if (table === 'documents') return stored.length;
  const { rows: remaining } = await sql`
    select distinct ${listOf(FACT)} from sightings where ${isAnyOf(stored, FACT)}`.execute(db);
  const facts = new Set(stored.map(({ key }) => FACT.map((column) => key[column]).join('\0')));
  return facts.size - remaining.length;
}

/** Gives each its new state, and deletes those that have none. */
export async function saveStates(
  db: SightingsDb,
  table: Table,
  source: number,
  changes: [Stored, State | null][],
): Promise<void> {
  for (const [stored, state] of changes) {
    if (!state) continue;
    const { firstSeen, lastSeen, count, days } = state;
    await db
      .updateTable(table)
      .set({ firstSeen, lastSeen, ...(table === 'sightings' && { count, days }) })
      .where(isAnyOf([stored], KEYS[table]))
      .execute();
  }

  let lost = 0;
  const gone = changes.flatMap(([stored, state]) => (state ? [] : stored));
  for (const some of chunksOf(gone, KEYS_PER_STATEMENT)) {
    lost += await deleteStored(db, table, some);
  }
  await db
    .updateTable('sourceTotals')
    .set((totals) => ({ records: totals('records', '-', lost) }))
    .where('source', '=', source)
    .execute();
}
