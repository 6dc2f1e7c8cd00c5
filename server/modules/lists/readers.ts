import type { FastifyRequest } from 'fastify';
import { sql } from 'kysely';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#contract/time.ts';
import { countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import type { List } from './lists.ts';

const MOST_READERS = 500;
const MISSED_FETCHES = 3;
const BURST_MS = 10_000;

/** When a reader counts as stopped. One fetch may be someone trying the address, and never does. */
export const OVERDUE_AT = sql<number | null>`iif(fetches < 2, null, lastAt
  + iif(gapMs < ${MINUTE_MS}, ${DAY_MS}, max(${MISSED_FETCHES} * gapMs, ${HOUR_MS})))`;

export function readersOf(db: WorkspaceDb, listId: number) {
  return db.selectFrom('listReaders').where('listId', '=', listId);
}

type Reader = Pick<WorkspaceTables['listReaders'], 'listId' | 'address' | 'agent' | 'format'>;

async function recordFetch(db: WorkspaceDb, reader: Reader): Promise<void> {
  const now = Date.now();
  const known = await db
    .updateTable('listReaders')
    .set({
      fetches: sql`fetches + 1`,
      // A burst of requests is one visit, and a long gap is forgotten only by degrees.
      gapMs: sql`iif(${now} - lastAt < ${MINUTE_MS}, gapMs, cast(max(${now} - lastAt, gapMs / 2) as integer))`,
      lastAt: now,
    })
    .where((where) => where.and(reader))
    .executeTakeFirst();
  if (known.numUpdatedRows > 0 || (await countRows(readersOf(db, reader.listId))) >= MOST_READERS) {
    return;
  }
  const first = { ...reader, fetches: 1, lastAt: now, gapMs: 0 };
  await db.insertInto('listReaders').values(first).orIgnore().execute();
}

/** Notes who fetched a list. It never fails, and a person's browser is no reader. */
export async function noteFetch(
  { workspace }: Services,
  list: List,
  request: FastifyRequest,
  format: string,
): Promise<void> {
  if (request.headers['sec-fetch-site'] !== undefined) return;
  // Without its version, so that an upgrade does not look like a reader that stopped.
  const [agent = ''] = /^[a-z][a-z _-]{0,40}/i.exec(request.headers['user-agent'] ?? '') ?? [];
  const reader = { listId: list.id, address: request.ip, agent: agent.trim(), format };

  try {
    // Each commit waits for the disk, so the rest of a burst is not recorded.
    const inBurst = await workspace
      .selectFrom('listReaders')
      .select('id')
      .where((where) => where.and(reader))
      .where('fetches', '>=', 2)
      .where('lastAt', '>', Date.now() - BURST_MS)
      .executeTakeFirst();
    if (!inBurst) await workspace.transaction().execute((db) => recordFetch(db, reader));
  } catch (error) {
    logError('A fetch of a list could not be noted', error);
  }
}

export function stoppedReaders(db: WorkspaceDb) {
  return db
    .selectFrom('listReaders')
    .innerJoin('lists', 'lists.id', 'listId')
    .select(['listReaders.id', 'tenantId', 'guid', 'name', 'address', 'format', 'lastAt'])
    .where(OVERDUE_AT, '<', Date.now())
    .where('demo', '=', 0)
    .execute();
}
