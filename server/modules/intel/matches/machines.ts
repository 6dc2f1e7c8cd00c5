import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { MatchMachine } from '#contract/routes/intel/intel-fields.ts';
import { toIsoTime } from '#contract/time.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { keyText } from '#server/records/keys.ts';
import type { Tally } from './evidence.ts';

/** Each machine of a match with the label of its device, or else of its address. */
const LABELLED_MACHINES = sql`
  matchMachines as machine
  join matches as owning on owning.id = machine.matchId
  left join machineLabels as labels on labels.tenantId = owning.tenantId and labels.device = coalesce(
    (select device from machineLabels where tenantId = owning.tenantId and device = machine.mac),
    machine.address)`;

/**
 * Every machine of ours that touched any of these matches, or those among some addresses, in the
 * order of their addresses. Pages, exports and alerts all ask here and keep no copy.
 */
export async function machinesOf(
  db: WorkspaceDb,
  matchIds: readonly number[],
  among?: readonly string[],
): Promise<MatchMachine[]> {
  const isAskedFor = among ? oneOf('address', among) : sql`true`;
  // Beside min(), SQLite takes the other columns from the row that has the minimum.
  const { rows } = await sql<{ address: string; name: string | null; firstSeen: number }>`
    select address, coalesce(label, hostName) as name, min(firstSeen) as firstSeen
    from ${LABELLED_MACHINES}
    where ${oneOf('matchId', matchIds)} and ${isAskedFor}
    group by address order by machine.key`.execute(db);
  return rows.map((row) => ({ ...row, firstSeen: toIsoTime(row.firstSeen) }));
}

/** Only the addresses, which is much faster. `raisedUpTo` keeps those reported by that raise. */
export async function addressesOf(
  db: WorkspaceDb,
  matchId: number,
  raisedUpTo?: number,
): Promise<string[]> {
  let machines = db.selectFrom('matchMachines').select('address').where('matchId', '=', matchId);
  if (raisedUpTo !== undefined) machines = machines.where('raised', '<=', raisedUpTo);
  return (await machines.orderBy('key').execute()).map(({ address }) => address);
}

/** Whether the address, names or owner of a match's machine hold this text. It takes column names. */
export function hasMachineLike(
  matchId: string,
  text: string,
  raisedUpTo?: string,
): RawBuilder<SqlBool> {
  const isReported = raisedUpTo ? sql`machine.raised <= ${sql.ref(raisedUpTo)}` : sql`true`;
  const columns = ['machine.address', 'machine.hostName', 'labels.label', 'labels.owner'];
  const tests = columns.map((column) => contains(column, text));
  return sql`exists (
    select 1 from ${LABELLED_MACHINES}
    where machine.matchId = ${sql.ref(matchId)} and ${isReported} and (${sql.join(tests, sql` or `)}))`;
}

export interface SeenMachines {
  id: number;
  machines: Tally['machines'];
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
      Array.from(machines, ([key, { way, peer, firstSeen }]) => [
        id,
        keyText(key),
        key,
        way,
        keyText(peer),
        firstSeen,
      ]),
    ),
  );
  const replaced = seen.filter(({ isWhole }) => isWhole).map(({ id }) => id);
  await sql`
    delete from matchMachines
    where ${oneOf('matchId', replaced)} and matchId || ' ' || address not in (
      select (value ->> 0) || ' ' || (value ->> 1) from json_each(${rows}))`.execute(db);
  await sql`
    update matchMachines set firstSeen = seen.value ->> 5, isNamed = 0
    from json_each(${rows}) as seen
    where matchId = seen.value ->> 0 and address = seen.value ->> 1 and firstSeen != seen.value ->> 5
      and (seen.value ->> 5 < firstSeen or ${oneOf('matchId', replaced)})`.execute(db);
  const added = await sql<{ matchId: number }>`
    insert into matchMachines (matchId, address, key, way, peer, firstSeen)
    select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5
    from json_each(${rows})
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

/** The keys of the hashes and fingerprints that at least so many machines have matched. */
export async function widelyMatchedHashes(
  db: WorkspaceDb,
  tenantId: number,
  machines: number,
): Promise<string[]> {
  const rows = await db
    .selectFrom('matches')
    .select('key')
    .where('tenantId', '=', tenantId)
    .where((where) => where.between('key', 't', 'u'))
    .where('machineCount', '>=', machines)
    .execute();
  return rows.map(({ key }) => key);
}
