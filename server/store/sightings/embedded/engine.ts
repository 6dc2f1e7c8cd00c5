import { sql } from 'kysely';
import { type Connection, openConnection, queryBuilder } from '#server/platform/db/open.ts';
import { bit } from '#server/platform/db/sql.ts';
import { type Engine, rowsBy } from '#server/store/sightings/engine.ts';
import type { SightingsTables } from '#server/store/sightings/schema.ts';
import { rowWriter } from './rows.ts';
import { addTerms, findTerms, pruneTerms } from './terms.ts';
import { indexNotedRows, noteNewRows } from './value-index.ts';

/** Larger batches merge more before they are written, but take the process past 512 MB. */
const BATCH_ROWS = 750_000;
/** Batches write in the order of each index, so more would not be used twice. */
const CACHE_KIB = 8 * 1024;
/** In a large store, the batch of another import can take minutes. */
const WAIT_FOR_WRITER_MS = 60 * 60_000;

/** Less free space than this, or than this share of the file, is soon used again. */
const KEPT_FREE = { pages: 256, share: 0.05 };
/** Keeps the transaction short. */
const MOST_PAGES_GIVEN_BACK = 16_384;

/** It does nothing in a file that 0.1.0 created, where free pages wait for later imports. */
function giveBackSpace(connection: Connection): void {
  const count = (pragma: string): number => Number(connection.pragma(pragma, { simple: true }));
  const kept = Math.max(KEPT_FREE.pages, count('page_count') * KEPT_FREE.share);
  if (count('freelist_count') <= kept) return;
  connection.exec(`pragma incremental_vacuum(${MOST_PAGES_GIVEN_BACK})`);
}

/** `sightings.db` in the data folder. Its one connection is the transaction's too. */
export function openEmbedded(dataDir: string): Engine {
  const connection = openConnection(dataDir, 'sightings');
  connection.pragma(`cache_size = -${CACHE_KIB}`);
  connection.function('least', (a, b) => Math.min(Number(a), Number(b)));
  connection.function('greatest', (a, b) => Math.max(Number(a), Number(b)));
  connection.function('regexp', (pattern, text) => bit(RegExp(String(pattern)).test(String(text))));
  const db = queryBuilder<SightingsTables>(connection, WAIT_FOR_WRITER_MS);

  return {
    db,
    batchRows: BATCH_ROWS,
    write(work) {
      noteNewRows(connection);
      return db.transaction().execute(work);
    },
    giveBackSpace: async () => giveBackSpace(connection),
    patiently: (read) => read(),
    mergeRows: async (_, rows, rollups) => rows.filter(rowWriter(connection, rollups)),
    indexValues: async () => indexNotedRows(connection),
    addTerms: async (_, family, keys) => addTerms(connection, family, keys),
    pruneTerms: () => pruneTerms(connection, db),
    findTerms: (family, keyword) => findTerms(db, family, keyword),

    async occupied(side, ranges, condition) {
      const bounds = JSON.stringify(ranges.map(({ from, to }) => [from, to]));
      const { rows } = await sql<{ position: number }>`
        select asked.key as position from json_each(${bounds}) as asked
        where exists (
          select 1 from ${sql.table(rowsBy(db, side))} as sightings
          where ${sql.ref(`sightings.${side}`)} between asked.value ->> 0 and asked.value ->> 1
            and ${condition}
        )`.execute(db);
      return rows.map(({ position }) => position);
    },

    close: async () => void connection.close(),
  };
}
