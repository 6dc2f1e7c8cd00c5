import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { Contact } from './evidence.ts';

/**
 * Every machine of ours that touched any of these matches, in the order of their addresses. Pages,
 * exports and alerts all ask here and keep no copy. `raisedUpTo` keeps those that had been
 * reported by that raise.
 */
export async function machinesOf(
  db: WorkspaceDb,
  matchIds: readonly number[],
  raisedUpTo?: number,
): Promise<string[]> {
  let query = db.selectFrom('matchMachines').where(oneOf('matchId', matchIds));
  if (raisedUpTo !== undefined) query = query.where('raised', '<=', raisedUpTo);
  const rows = await query
    .select('address')
    .groupBy('address')
    .orderBy(sql`max(key)`)
    .execute();
  return rows.map(({ address }) => address);
}

/** Whether the address of any of a match's `machinesOf` holds this text. It takes column names. */
export function hasMachineLike(
  matchId: string,
  text: string,
  raisedUpTo?: string,
): RawBuilder<SqlBool> {
  const isReported = raisedUpTo ? sql`machine.raised <= ${sql.ref(raisedUpTo)}` : sql`true`;
  return sql`exists (
    select 1 from matchMachines as machine
    where machine.matchId = ${sql.ref(matchId)} and instr(address, ${text}) and ${isReported})`;
}

export interface SeenMachines {
  id: number;
  machines: ReadonlyMap<Key, Contact>;
  /** These are all of the match's machines, and any other is to be forgotten. */
  isWhole: boolean;
}

/** Returns the ids of the matches that gained a machine. Call it in a transaction. */
export async function storeMachines(
  db: WorkspaceDb,
  seen: readonly SeenMachines[],
): Promise<Set<number>> {
  const rows = JSON.stringify(
    seen.flatMap(({ id, machines }) =>
      Array.from(machines, ([key, { way, peer }]) => [id, keyText(key), key, way, keyText(peer)]),
    ),
  );
  const replaced = seen.filter(({ isWhole }) => isWhole).map(({ id }) => id);
  await sql`
    delete from matchMachines
    where ${oneOf('matchId', replaced)} and matchId || ' ' || address not in (
      select (value ->> 0) || ' ' || (value ->> 1) from json_each(${rows}))`.execute(db);
  const added = await sql<{ matchId: number }>`
    insert into matchMachines (matchId, address, key, way, peer)
    select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 from json_each(${rows})
    where true on conflict do update set key = excluded.key where key != excluded.key
    returning matchId`.execute(db);

  const gained = new Set(added.rows.map(({ matchId }) => matchId));
  await db
    .updateTable('matches')
    .set({ machineCount: sql`(select count(*) from matchMachines where matchId = matches.id)` })
    .where(oneOf('id', [...replaced, ...gained]))
    .execute();
  return gained;
}
