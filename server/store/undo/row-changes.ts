import { CompiledQuery, sql } from 'kysely';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { UNDO_TABLES } from './tables.ts';

// Triggers note what a batch changes in `reference.db`, whichever module's tables those are.

type Columns = Record<string, unknown>;

/** The key of the row as it is now, and the row as it was. An insert or a delete lacks one. */
export type RowChange = [table: string, key: Columns | null, before: Columns | null];

/** An undo is a change like any other to this log, which is never rolled back. */
const CHANGE_LOG = 'indicatorChanges';
const CHANGES_PER_PART = 20_000;
const EVENTS = ['insert', 'update', 'delete'] as const;

interface Table {
  name: string;
  /** Lists with commas between. */
  columns: string;
  key: string | null;
}

const run = (db: ReferenceDb, text: string, values: unknown[] = []) =>
  db.executeQuery(CompiledQuery.raw(text, values));

async function watchedTables(db: ReferenceDb): Promise<Table[]> {
  const { rows } = await sql<Table>`
    select list.name, group_concat(info.name) as columns,
      group_concat(info.name) filter (where info.pk > 0) as key
    from pragma_table_list as list, pragma_table_info(list.name) as info
    where list.schema = 'main' and list.type = 'table' and list.name not like 'sqlite%'
    group by list.name`.execute(db);
  return rows.filter(({ name }) => !UNDO_TABLES.includes(name) && name !== CHANGE_LOG);
}

function triggerOf({ name, columns, key }: Table, event: (typeof EVENTS)[number]): string {
  const of = (row: string, list: string): string => list.replace(/\w+/g, `${row}."$&"`);
  const object = (row: string, list: string): string =>
    `json_object(${list.replace(/\w+/g, `'$&', ${row}."$&"`)})`;
  const now = event === 'delete' ? 'null' : object('new', key ?? columns);
  const before = event === 'insert' ? 'null' : object('old', columns);
  const differs = `when (${of('old', columns)}) is not (${of('new', columns)})`;
  return `create temp trigger "note ${event} ${name}" after ${event} on main."${name}"
    ${event === 'update' ? differs : ''}
    begin insert into rowChanges values (json_array('${name}', ${now}, ${before})); end`;
}

/** Notes the changes that `work` makes, for `takeChanges`. Call it inside a transaction. */
export async function notingChanges<Result>(
  db: ReferenceDb,
  work: () => Promise<Result>,
): Promise<Result> {
  const triggers = (await watchedTables(db)).flatMap((table) =>
    EVENTS.map((event) => ({ table, event })),
  );
  // Without this, a row that `insert or replace` deletes would fire no trigger.
  await run(db, 'pragma recursive_triggers = on');
  await run(db, 'create temp table if not exists rowChanges (change text)');
  for (const { table, event } of triggers) await run(db, triggerOf(table, event));

  // After a failure, the transaction's rollback drops the triggers.
  const result = await work();
  for (const { table, event } of triggers) {
    await run(db, `drop trigger "note ${event} ${table.name}"`);
  }
  return result;
}

/** The changes since the last call, in order, as JSON lists of `RowChange`. */
export async function* takeChanges(db: ReferenceDb): AsyncIterable<string> {
  for (let after = 0; ; after += CHANGES_PER_PART) {
    const { rows } = await sql<{ list: string | null }>`
      select '[' || group_concat(change) || ']' as list from (
        select change from rowChanges where rowid > ${after} order by rowid limit ${CHANGES_PER_PART}
      )`.execute(db);
    if (!rows[0]?.list) break;
    yield rows[0].list;
  }
  await run(db, 'delete from rowChanges');
}

export async function rollBack(db: ReferenceDb, [table, key, before]: RowChange): Promise<void> {
  const names = (row: Columns | null): string[] =>
    Object.keys(row ?? {}).map((each) => `"${each}"`);
  const values = [...Object.values(before ?? {}), ...Object.values(key ?? {})];
  const where = `where ${names(key).join(' is ? and ')} is ?`;

  if (!before) await run(db, `delete from "${table}" ${where}`, values);
  else if (key) {
    await run(db, `update "${table}" set ${names(before).join(' = ?, ')} = ? ${where}`, values);
  } else {
    const places = values.map(() => '?').join();
    await run(
      db,
      `insert or ignore into "${table}" (${names(before).join()}) values (${places})`,
      values,
    );
  }
}
