import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, type PostgresPool, sql, type SqlBool } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import type { RemoteStore } from '#server/platform/db/sightings-location.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { AppError, errorCode } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import type { Key } from '#server/records/keys.ts';
import type { Engine } from '#server/store/sightings/engine.ts';
import { MOST_MATCHES, searchedText, TERM_FAMILIES } from '#server/store/sightings/keywords.ts';
import type { SightingsDb, SightingsTables } from '#server/store/sightings/schema.ts';
import { type Flavour, migrate } from './migrations.ts';
import { connectToNodes } from './nodes.ts';
import { mergeRows } from './rows.ts';

/** A cluster restarts a transaction that lasts over half a minute, and would do so forever. */
const BATCH_ROWS = 2000;
const RANGES_PER_STATEMENT = 200;
const RETRY_MS = 500;
const PATIENCE_MS = DAY_MS;
const LOST_A_CONFLICT = /^(?:40001|40P01)$/;

async function patiently<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let hasSaidSo = false; ; await sleep(RETRY_MS)) {
    try {
      return await work();
    } catch (error) {
      const isAway = error instanceof AppError && error.code === 'unavailable';
      if (!(isAway || LOST_A_CONFLICT.test(errorCode(error))) || Date.now() > deadline) throw error;
      if (isAway && !hasSaidSo) logError('Waiting for the sightings store', error.message);
      hasSaidSo ||= isAway;
    }
  }
}

/** A commit can succeed and its answer be lost, so each write leaves its id for a retry to find. */
async function writeOnce(
  db: SightingsDb,
  id: string,
  work: (db: SightingsDb) => Promise<number>,
): Promise<number> {
  // Holds every other writer back until the commit.
  await sql`update writer set id = 1`.execute(db);
  const [done] = (
    await sql<{ result: number }>`select result from commits where id = ${id}`.execute(db)
  ).rows;
  if (done) return done.result;
  const result = await work(db);
  await sql`delete from commits where at < ${Date.now() - 2 * PATIENCE_MS}`.execute(db);
  await sql`insert into commits values (${id}, ${result}, ${Date.now()})`.execute(db);
  return result;
}

/** PostgreSQL or CockroachDB. Nothing is dialled before the first query, so Spoor starts without it. */
export function openPostgres({ url, owner }: RemoteStore): Engine {
  let nodes: Promise<PostgresPool> | undefined;
  let migrated: Promise<Flavour> | undefined;
  const connected = (): Promise<PostgresPool> => (nodes ??= connectToNodes(url));

  function ready(): Promise<Flavour> {
    migrated ??= migrate(new Kysely({ dialect: new PostgresDialect({ pool: connected }) }), owner);
    return migrated.catch((error: unknown) => {
      migrated = undefined;
      throw error;
    });
  }

  const pool: PostgresPool = {
    connect: async () => (await ready().then(connected)).connect(),
    end: async () => (await nodes)?.end(),
  };
  const db = new Kysely<SightingsTables>({ dialect: new PostgresDialect({ pool }) });

  const write: Engine['write'] = (work) => {
    const id = randomUUID();
    return patiently(() =>
      db.transaction().execute((transaction) => writeOnce(transaction, id, work)),
    );
  };

  return {
    db,
    batchRows: BATCH_ROWS,
    indexValues: async () => {},
    giveBackSpace: async () => {},
    patiently,
    write,
    mergeRows: async (transaction, rows, rollups) =>
      mergeRows(transaction, await ready(), rows, rollups),

    async addTerms(transaction, family, keys) {
      for (const chunk of chunksOf(keys, 1000)) {
        const rows = chunk.map((key) => sql`(${family}, ${key}, ${searchedText(key)})`);
        await sql`insert into terms values ${sql.join(rows)} on conflict ("family", key) do nothing`.execute(
          transaction,
        );
      }
    },

    async pruneTerms() {
      const isUnheld = sql<SqlBool>`not exists (select 1 from sightings where subject = terms.key)
        and not exists (select 1 from sightings where value = terms.key)`;
      const unheld = await db.selectFrom('terms').select('key').where(isUnheld).execute();
      for (const chunk of chunksOf(unheld.map(({ key }) => key))) {
        await write(async (transaction) => {
          const chosen = transaction.deleteFrom('terms').where('family', 'in', TERM_FAMILIES);
          await chosen.where('key', 'in', chunk).where(isUnheld).execute();
          return 0;
        });
      }
    },

    async findTerms(family, keyword) {
      const pattern = `%${keyword.replace(/[\\%_]/g, '\\$&')}%`;
      const { rows } = await sql<{ key: Key }>`
        select key from terms where "family" = ${family} and text like ${pattern}
        limit ${MOST_MATCHES + 1}`.execute(db);
      return {
        keys: rows.slice(0, MOST_MATCHES).map(({ key }) => key),
        partial: rows.length > MOST_MATCHES,
      };
    },

    async occupied(side, ranges, condition) {
      const positions: number[] = [];
      for (const chunk of chunksOf([...ranges.entries()], RANGES_PER_STATEMENT)) {
        const probes = chunk.map(
          ([position, { from, to }]) => sql`(select ${sql.lit(position)} as found from sightings
            where ${sql.ref(side)} between ${from} and ${to} and ${condition} limit 1)`,
        );
        const { rows } = await sql<{
          found: number;
        }>`${sql.join(probes, sql` union all `)}`.execute(db);
        positions.push(...rows.map(({ found }) => found));
      }
      return positions.sort((a, b) => a - b);
    },

    close: () => pool.end(),
  };
}
