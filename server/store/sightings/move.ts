import { createHash, randomUUID } from 'node:crypto';
import { sql, type SqlBool } from 'kysely';
import {
  readRemoteStore,
  type RemoteStore,
  saveRemoteStore,
} from '#server/platform/db/sightings-location.ts';
import { conflict } from '#server/platform/errors.ts';
import type { Key } from '#server/records/keys.ts';
import { openEmbedded } from './embedded/engine.ts';
import type { Engine } from './engine.ts';
import { TERM_FAMILIES } from './keywords.ts';
import { openPostgres } from './postgres/engine.ts';
import { nodeUrls } from './postgres/nodes.ts';
import type { SightingsDb } from './schema.ts';

/** Each table by its primary key, and how many of its rows go in one statement. */
const TABLES = {
  sightings: { key: ['subject', 'kind', 'attribute', 'value', 'source', 'month'], pageRows: 2000 },
  rollups: { key: ['side', 'key', 'kind'], pageRows: 50 },
  documents: { key: ['kind', 'key', 'source', 'hash'], pageRows: 200 },
  eventBlocks: { key: ['source', 'day', 'run', 'part'], pageRows: 5 },
  terms: { key: ['family', 'key'], pageRows: 2000 },
  segments: { key: ['source', 'key'], pageRows: 5 },
  journal: { key: ['id'], pageRows: 50 },
  news: { key: ['id'], pageRows: 5 },
  sourceTotals: { key: ['source'], pageRows: 500 },
} as const;

type Table = keyof typeof TABLES;
type AnyRow = Record<string, unknown>;

function ordered(db: SightingsDb, table: Table, order: 'asc' | 'desc') {
  let query = db.selectFrom(table).selectAll();
  for (const column of TABLES[table].key) query = query.orderBy(sql.ref(column), order);
  return query;
}

async function* pagesOf(engine: Engine, table: Table, start?: AnyRow): AsyncIterable<AnyRow[]> {
  const { key, pageRows } = TABLES[table];
  const position = sql.join(key.map((column) => sql.ref(column)));
  for (let last = start; ;) {
    const reached = sql.join(key.map((column) => last?.[column]));
    const page = ordered(engine.db, table, 'asc')
      .where(last ? sql<SqlBool>`(${position}) > (${reached})` : sql<SqlBool>`true`)
      .limit(pageRows);
    const rows: AnyRow[] = await engine.patiently(() => page.execute());
    last = rows.at(-1);
    if (!last) return;
    yield rows;
  }
}

async function insertRows(
  to: Engine,
  db: SightingsDb,
  table: Table,
  rows: AnyRow[],
): Promise<number> {
  if (table !== 'terms') await db.insertInto(table).values(rows).execute();
  for (const family of table === 'terms' ? TERM_FAMILIES : []) {
    await to.addTerms(
      db,
      family,
      rows.filter((row) => row.family === family).map((row) => row.key as Key),
    );
  }
  return rows.length;
}

/** Both engines sort alike, so the last row that has arrived says where to go on. */
async function copyTable(from: Engine, to: Engine, table: Table): Promise<void> {
  const arrived = await ordered(to.db, table, 'desc').limit(1).executeTakeFirst();
  for await (const rows of pagesOf(from, table, arrived)) {
    await to.write((db) => insertRows(to, db, table, rows));
  }
}

async function digestOf(engine: Engine, table: Table): Promise<{ rows: number; digest: string }> {
  const hash = createHash('sha256');
  let rows = 0;
  for await (const page of pagesOf(engine, table)) {
    // Only PostgreSQL keeps a term's text, which follows from its key.
    for (const { text: _derived, ...row } of page) hash.update(JSON.stringify(Object.values(row)));
    rows += page.length;
  }
  return { rows, digest: hash.digest('hex') };
}

/** Returns how many rows both sides hold. */
async function moveTable(from: Engine, to: Engine, table: Table): Promise<number> {
  const expected = await digestOf(from, table);
  const hasArrived = async (): Promise<boolean> =>
    (await digestOf(to, table)).digest === expected.digest;
  await copyTable(from, to, table);
  if (await hasArrived()) return expected.rows;

  // Something was imported or removed since an earlier run was cut off.
  await sql`truncate ${sql.table(table)}`.execute(to.db);
  await copyTable(from, to, table);
  if (await hasArrived()) return expected.rows;
  throw conflict(
    `The copy of ${table} differs from the original. The embedded store stays in use.`,
  );
}

function remoteAt(dataDir: string, url: string): RemoteStore {
  nodeUrls(url);
  return { owner: randomUUID(), inUse: false, ...readRemoteStore(dataDir), url };
}

/** Copies the embedded store, compares every row, and only then switches. Nothing may write meanwhile. */
export async function moveSightings(
  dataDir: string,
  url: string,
  onVerified: (table: string, rows: number) => void,
): Promise<void> {
  const remote = remoteAt(dataDir, url);
  if (remote.inUse) throw conflict('The sightings of this data folder have already been moved.');
  saveRemoteStore(dataDir, remote);

  const [from, to] = [openEmbedded(dataDir), openPostgres(remote)];
  try {
    const { lastNews } = await from.db
      .selectFrom('writer')
      .select('lastNews')
      .executeTakeFirstOrThrow();
    await to.db.updateTable('writer').set({ lastNews }).execute();
    for (const table of Object.keys(TABLES) as Table[]) {
      onVerified(table, await moveTable(from, to, table));
    }
    saveRemoteStore(dataDir, { ...remote, inUse: true });
  } finally {
    await Promise.all([from.close(), to.close()]);
  }
}

/** Points a data folder at a store, or at that store's new address. */
export async function pointAtRemoteStore(dataDir: string, url: string): Promise<void> {
  const remote = remoteAt(dataDir, url);
  if (!remote.inUse) {
    const embedded = openEmbedded(dataDir);
    const { lastNews } = await embedded.db
      .selectFrom('writer')
      .select('lastNews')
      .executeTakeFirstOrThrow();
    await embedded.close();
    if (lastNews > 0) {
      throw conflict(
        'This data folder holds sightings of its own. Run `spoor move-sightings` first.',
      );
    }
  }
  saveRemoteStore(dataDir, { ...remote, inUse: true });
}
