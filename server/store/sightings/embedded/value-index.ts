import type { Connection } from '#server/platform/db/open.ts';

/** Makes this connection note each row that it inserts, for `indexNotedRows`. */
export function noteNewRows(connection: Connection): void {
  connection.exec(`
    pragma temp.cache_size = -1024;
    create temp table if not exists noted (value, kind, subject, attribute, source, month);
    create temp trigger if not exists noteRow after insert on sightings begin
      insert into noted
      values (new.value, new.kind, new.subject, new.attribute, new.source, new.month);
    end;
  `);
}

/** Call it in the transaction that inserted them. */
export function indexNotedRows(connection: Connection): void {
  connection.exec(`
    insert or fail into valueIndex select * from noted order by value;
    delete from noted;
  `);
}
