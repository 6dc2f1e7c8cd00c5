import { sql } from 'kysely';
import { openEngine } from '#server/store/sightings/open-engine.ts';
import { UNDO_TABLES } from '#server/store/undo/tables.ts';

/** Ids, and the times at which things arrived here. */
const ACCIDENTS =
  /^(?:source|id|article|file|guid|writtenAt|importedAt|listedAt|importId|busy\w+)$/;

/** Undo's own records, and the mark that a sensor has been read, which an empty sensor has too. */
const BOOKKEEPING = [...UNDO_TABLES, 'summarisedSensors'];

const plain = (rows) =>
  rows
    .map((row) => JSON.stringify(Object.entries(row).filter(([name]) => !ACCIDENTS.test(name))))
    .sort();

/** Every row that a user's sources hold, in both stores, by the name of the source. */
export async function storedData({ services, dataDir }, user) {
  const engine = openEngine(dataDir);
  const { rows: tables } = await sql`
    select list.name from pragma_table_list as list, pragma_table_info(list.name) as info
    where info.name = 'source'`.execute(services.reference);
  const stored = {};

  for (const { id, name, ...totals } of (await user.call('GET /api/v1/sources')).results) {
    const of = (db, table) => db.selectFrom(table).selectAll().where('source', '=', id);
    const rows = {
      sightings: await of(engine.db, 'sightings').execute(),
      documents: await of(engine.db, 'documents').execute(),
      indicators: await services.reference
        .selectFrom('indicators')
        .selectAll()
        .where('article', 'in', of(services.reference, 'articles').clearSelect().select('id'))
        .execute(),
    };
    for (const table of tables.map((each) => each.name)) {
      if (!BOOKKEEPING.includes(table)) rows[table] = await of(services.reference, table).execute();
    }

    const filled = Object.entries(rows).filter(([, each]) => each.length > 0);
    if (filled.length === 0 && totals.records === 0) continue;
    stored[name] = {
      totals: [totals.records, totals.firstSeen, totals.lastSeen],
      ...Object.fromEntries(filled.map(([table, each]) => [table, plain(each)])),
    };
  }
  await engine.close();
  return stored;
}
