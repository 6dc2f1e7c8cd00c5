import { sql } from 'kysely';
import { bit, chunksOf } from '#server/platform/db/sql.ts';
import type { Rollups } from '#server/store/sightings/engine.ts';
import { type ArrivingRow, type Row, SPAN } from '#server/store/sightings/model.ts';
import { factId, groupRows } from '#server/store/sightings/records.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import { ROW_COLUMNS } from '#server/store/sightings/select.ts';
import type { Flavour } from './migrations.ts';

const ROWS_PER_STATEMENT = 1000;

/** All the stored rows of these facts, by `factId`. */
async function heldRows(
  db: SightingsDb,
  flavour: Flavour,
  facts: Row[],
): Promise<Map<string, Row[]>> {
  const asked = facts.map(
    ({ subject, kind, attribute, value }) =>
      sql`(${subject}::text, ${kind}::text, ${attribute}::text, ${value}::text)`,
  );
  // A table that is filling up has stale statistics, so each engine is made to use the key.
  const ofFact = sql`(held.subject, held.kind, held.attribute, held.value) = (asked.s, asked.k, asked.a, asked.v)`;
  const join =
    flavour === 'cockroachdb'
      ? sql`inner lookup join sightings@primary as held on ${ofFact}`
      : sql`cross join lateral (select * from sightings as held where ${ofFact} offset 0) as held`;
  const columns = sql.join(ROW_COLUMNS.map((column) => sql.ref(`held.${column}`)));
  const { rows } = await sql<Row>`
    select ${columns} from (values ${sql.join(asked)}) as asked (s, k, a, v) ${join}`.execute(db);
  return new Map(groupRows(rows).map((record) => [factId(record[0]), record]));
}

function merged(held: Row, row: Row): Row {
  return {
    ...row,
    firstSeen: Math.min(held.firstSeen, row.firstSeen),
    lastSeen: Math.max(held.lastSeen, row.lastSeen),
    count: row.month === SPAN ? Math.max(held.count, row.count) : held.count + row.count,
    days: held.days | row.days,
  };
}

async function saveRows(db: SightingsDb, rows: Row[], rollups: Rollups): Promise<void> {
  const flagged = rows.map((row) => ({
    ...row,
    busySubject: bit(rollups.isBusy('subject', row)),
    busyValue: bit(rollups.isBusy('value', row)),
  }));
  await db
    .insertInto('sightings')
    .values(flagged)
    .onConflict((same) =>
      same
        .columns(['subject', 'kind', 'attribute', 'value', 'source', 'month'])
        .doUpdateSet(({ ref }) => ({
          firstSeen: ref('excluded.firstSeen'),
          lastSeen: ref('excluded.lastSeen'),
          count: ref('excluded.count'),
          days: ref('excluded.days'),
        })),
    )
    .execute();
}

/** Two statements for a thousand rows: over a network, round trips cost more than the work. */
export async function mergeRows(
  db: SightingsDb,
  flavour: Flavour,
  rows: ArrivingRow[],
  rollups: Rollups,
): Promise<Row[]> {
  const newFacts: Row[] = [];
  for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT)) {
    const held = await heldRows(
      db,
      flavour,
      groupRows(chunk).map(([first]) => first),
    );
    const saved = chunk.map((arriving) => {
      const { parts: _parts, before: _before, ...row } = arriving;
      const before = held.get(factId(row)) ?? [];
      const same = before.find(({ source, month }) => source === row.source && month === row.month);
      arriving.before = same ?? null;
      const result = same ? merged(same, row) : row;
      const after = [...before.filter((other) => other !== same), result];
      held.set(factId(row), after);
      rollups.recordChanged(row, before);
      if (!same) rollups.rowInserted(row);
      if (!before.some(({ source }) => source === row.source)) newFacts.push(arriving);
      return result;
    });
    await saveRows(db, saved, rollups);
  }
  return newFacts;
}
