// Deletes a source's data in many short writes, so that imports go on in between.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { type Kind, OWN_KINDS } from '#server/records/fact.ts';
import { blocksWithin } from '#server/store/events/plan.ts';
import { removeEvents } from '#server/store/events/write.ts';
import { among, type Engine } from './engine.ts';
import { removeFromCopies } from './journal/copies.ts';
import type { Deletion } from './model.ts';
import { type Condition, deleteCounted, mendTotals, takeAway, unrevisedWrites } from './revise.ts';
import type { SightingsDb } from './schema.ts';

/** Without `kinds` and `before`, everything of the source, and the memory of its files too. */
export interface Removal {
  source: number;
  /** Events go with contacts. */
  kinds?: readonly Kind[];
  /** Only what was last seen before this time. */
  before?: number;
}

/** The leading columns of each table's key, and about how many rows one step passes over. */
const STEPS = {
  sightings: { key: ['subject', 'kind', 'attribute', 'value'], rows: 5000 },
  documents: { key: ['kind', 'key'], rows: 2000 },
  segments: { key: ['source', 'key'], rows: 200 },
  journal: { key: ['id'], rows: 200 },
} as const;

function chosenBy(db: SightingsDb, { source, kinds, before }: Removal): Condition {
  const conditions = [among(db, 'source', [source])];
  if (kinds) conditions.push(among(db, 'kind', kinds));
  if (before !== undefined) conditions.push(sql`"lastSeen" < ${before}`);
  return sql`${sql.join(conditions, sql` and `)}`;
}

/** The stretches of a table that hold any chosen row. Finding them holds up no writer. */
async function* stretchesOf(
  db: SightingsDb,
  name: keyof typeof STEPS,
  chosen: Condition,
): AsyncIterable<Condition> {
  const table = sql.table(name);
  const key = sql.join(STEPS[name].key.map((column) => sql.ref(column)));

  for (let after: Condition | null = sql`true`; after;) {
    const ends: RawBuilder<object> = sql`
      select ${key} from ${table} where ${after} order by ${key} limit 1 offset ${STEPS[name].rows}`;
    const [last] = (await ends.execute(db)).rows;
    const end = last && sql.join(Object.values(last));
    const upTo = end ? sql`(${key}) <= (${end})` : sql`true`;

    const stretch = sql<SqlBool>`${after} and ${upTo}`;
    const found = sql`select 1 from ${table} where ${stretch} and ${chosen} limit 1`;
    if ((await found.execute(db)).rows.length > 0) yield stretch;
    after = end ? sql`(${key}) > (${end})` : null;
  }
}

async function removeEventsByDay(engine: Engine, { source, before }: Removal): Promise<void> {
  const end = before === undefined ? undefined : before - 1;
  const days = blocksWithin(engine.db, { sources: [source], end }).select('day');
  for (const { day } of await days.distinct().orderBy('day').execute()) {
    const upTo = Math.min((day + 1) * DAY_MS - 1, end ?? Infinity);
    await takeAway(engine, source, (db) => removeEvents(db, { source, end: upTo }));
  }
}

async function removeRecords(engine: Engine, removal: Removal): Promise<void> {
  const { source, kinds } = removal;
  if (kinds?.includes('contact') ?? true) await removeEventsByDay(engine, removal);
  const chosen = chosenBy(engine.db, removal);
  for (const table of ['sightings', 'documents'] as const) {
    for await (const stretch of stretchesOf(engine.db, table, chosen)) {
      await takeAway(engine, source, (db) => deleteCounted(db, table, source, chosen, stretch));
    }
  }
}

async function removeSource(engine: Engine, source: number): Promise<Deletion> {
  const chosen = chosenBy(engine.db, { source });
  const erase = (table: 'segments' | 'journal' | 'news' | 'sourceTotals', stretch = chosen) =>
    engine.write(async (db) => {
      await db.deleteFrom(table).where(stretch).where(chosen).execute();
      return 0;
    });

  await erase('news');
  for (const table of ['segments', 'journal'] as const) {
    for await (const stretch of stretchesOf(engine.db, table, chosen)) await erase(table, stretch);
  }
  await removeRecords(engine, { source });
  const writes = await mendTotals(engine, source);
  await erase('sourceTotals');
  return { source, onlyContacts: false, writes };
}

export async function removeData(engine: Engine, removal: Removal): Promise<Deletion | null> {
  const { source, kinds, before } = removal;
  if (!kinds && before === undefined) return removeSource(engine, source);
  // A removal that was cut off may have taken other kinds.
  const wasCutOff = (await unrevisedWrites(engine.db, source)) > 0;
  await removeFromCopies(engine, removal);
  await removeRecords(engine, removal);
  if ((await unrevisedWrites(engine.db, source)) === 0) return null;

  const onlyContacts = !wasCutOff && kinds?.every((kind) => OWN_KINDS.includes(kind)) === true;
  return { source, onlyContacts, writes: await mendTotals(engine, source) };
}
