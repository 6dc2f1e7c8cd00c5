import type { Connection } from '#server/db/open.ts';
import { pruneTerms } from './keywords.ts';
import type { Kind } from './model.ts';
import { logNews } from './news.ts';
import { rebuildRollups } from './rollup-writes.ts';

/** Without `kinds` and `before`, everything of the source, and the memory of its files too. */
export interface Removal {
  source: number;
  kinds?: readonly Kind[];
  /** Only what was last seen before this time. */
  before?: number;
}

function removeAll(connection: Connection, { source, kinds, before }: Removal): void {
  const chosen = `source = :source and lastSeen < :before
    and (:kinds is null or kind in (select value from json_each(:kinds)))`;
  const bound = { source, before: before ?? Infinity, kinds: kinds ? JSON.stringify(kinds) : null };
  const countFacts = connection
    .prepare<[number], number>(
      'select count(*) from (select distinct subject, kind, attribute, value from sightings where source = ?)',
    )
    .pluck();
  const isWhole = !kinds && before === undefined;
  const heldBefore = isWhole ? 0 : (countFacts.get(source) ?? 0);

  const rows = connection.prepare(`delete from sightings where ${chosen}`).run(bound).changes;
  const documents = connection.prepare(`delete from documents where ${chosen}`).run(bound).changes;
  if (isWhole) {
    for (const table of ['segments', 'news', 'sourceTotals']) {
      connection.prepare(`delete from ${table} where source = ?`).run(source);
    }
  } else if (rows + documents === 0) {
    return;
  } else {
    const removed = heldBefore - (countFacts.get(source) ?? 0) + documents;
    connection
      .prepare(
        `update sourceTotals set records = records - :removed,
           (firstSeen, lastSeen) = (select min(firstSeen), max(lastSeen) from sightings where source = :source)
         where source = :source`,
      )
      .run({ removed, source });
  }
  if (rows > 0) {
    rebuildRollups(connection);
    pruneTerms(connection);
  }
  logNews(connection, { source, revised: true });
}

export function removeData(connection: Connection, removal: Removal): void {
  connection.transaction(removeAll).immediate(connection, removal);
}
