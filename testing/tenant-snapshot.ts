import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DATABASES } from '#server/platform/db/open.ts';

/** A queue and a counter that every tenant's edits move. What the jobs then write is compared. */
const IGNORED = ['workspace.jobs', 'workspace.assetRevision'];
/** How far the server has followed that counter, and the log of indicators' changes. */
const SHARED_CURSORS = ['compared-assets', 'reviewed-indicator-changes'];

/** Every table of every database, by `database.table`, with its rows and its links to other tables. */
function readTables(dataDir) {
  const tables = new Map();
  for (const database of DATABASES) {
    const db = new Sqlite(join(dataDir, `${database}.db`), { readonly: true });
    const all = (query, ...values) => db.prepare(query).all(...values);
    // A virtual table keeps its rows in shadow tables.
    const names = `select name from pragma_table_list
      where type in ('table', 'shadow') and name not glob 'sqlite_*'`;
    db.transaction(() => {
      for (const { name } of all(names)) {
        const links = all('select * from pragma_foreign_key_list(?) where seq = 0', name);
        const columns = all('select * from pragma_table_info(?)', name);
        tables.set(`${database}.${name}`, {
          rows: all(`select * from "${name}"`),
          key: columns.find(({ pk }) => pk === 1)?.name,
          links: [
            ...links.map((link) => ({ ...link, table: `${database}.${link.table}` })),
            // A foreign key cannot reach into another database.
            { from: 'tenantId', table: 'workspace.tenants' },
            ...(database === 'workspace' ? [] : [{ from: 'source', table: 'workspace.sources' }]),
          ],
        });
      }
    })();
    db.close();
  }
  return tables;
}

/** The ids of the tenants that a row leads to, through any chain of links. */
function ownersOf(tables, name, row, visited = new Set()) {
  if (name === 'workspace.tenants') return [row.id];
  if (visited.has(row)) return [];
  visited.add(row);
  return tables.get(name).links.flatMap(({ from, table, to }) => {
    const { rows, key } = tables.get(table);
    const parent = rows.find((each) => each[to ?? key] === row[from]);
    return parent ? ownersOf(tables, table, parent, visited) : [];
  });
}

/**
 * All that a tenant must be unable to change: every row of every table, except the rows that lead
 * to that tenant alone. Tables and owners are read from the schema, so a new table is covered as
 * it is. A row that leads to no tenant counts as someone else's.
 */
export function snapshotOutside(dataDir, tenantId) {
  const tables = readTables(dataDir);
  const snapshot = {};
  for (const [name, { rows }] of tables) {
    if (IGNORED.includes(name)) continue;
    snapshot[name] = rows.filter((row) => {
      if (name === 'workspace.cursors' && SHARED_CURSORS.includes(row.name)) return false;
      const owners = ownersOf(tables, name, row);
      return owners.length === 0 || owners.some((owner) => owner !== tenantId);
    });
  }
  return snapshot;
}
