import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { MatchMachine } from '#contract/routes/intel/intel-fields.ts';
import { toIsoTime } from '#contract/time.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { keyText } from '#server/records/keys.ts';
import type { Tally } from './evidence/evidence.ts';

/** Each machine of a match with the label of its device, or else of its address. */
const LABELLED_MACHINES = sql`
  matchMachines as machine
  join matches as owning on owning.id = machine.matchId
  left join machineLabels as labels on labels.tenantId = owning.tenantId and labels.device = coalesce(
    (select device from machineLabels where tenantId = owning.tenantId and device = machine.mac),
    machine.address)`;

interface Row {
  address: string;
  name: string | null;
  mac: string | null;
  firstSeen: number;
  /** In how many of the matches it was the first device at its address. */
  timesFirst: number;
}

/** Picks the machines that were first reported by a raise from the one number to the other. */
export type Raises = [from: number, to: number];

interface MachineChoice {
  among?: readonly string[];
  raised?: Raises;
}

function wasReportedIn(raised?: Raises): RawBuilder<SqlBool> {
  return raised ? sql`machine.raised between ${raised[0]} and ${raised[1]}` : sql`true`;
}

/**
 * Every machine of ours that touched any of these matches, in the order of their addresses. Devices
 * that held one address in turn are listed apart. Pages, exports and alerts all ask here.
 */
export async function machinesOf(
  db: WorkspaceDb,
  matchIds: readonly number[],
  { among, raised }: MachineChoice = {},
): Promise<MatchMachine[]> {
  const isAskedFor = among ? oneOf('address', among) : sql`true`;
  // Beside min(), SQLite takes the other columns from the row that has the minimum.
  const { rows } = await sql<Row>`
    select address, mac, coalesce(label, hostName) as name, min(firstSeen) as firstSeen,
      sum(machine.device = '') as timesFirst
    from ${LABELLED_MACHINES}
    where ${oneOf('matchId', matchIds)} and ${isAskedFor} and ${wasReportedIn(raised)}
    group by address, mac order by machine.key, 4`.execute(db);

  // One match may have come before the address's first known lease, and another after it.
  const isSameDevice = ({ address, timesFirst }: Row, before?: Row): boolean =>
    timesFirst > 0 && before?.address === address && before.mac === null;
  return rows
    .filter((row, index) => !isSameDevice(row, rows[index - 1]))
    .map(({ address, name, firstSeen }) => ({ address, name, firstSeen: toIsoTime(firstSeen) }));
}

/** Only the addresses, which is much faster. */
export async function addressesOf(
  db: WorkspaceDb,
  matchId: number,
  raised?: Raises,
): Promise<string[]> {
  const rows = await db
    .selectFrom('matchMachines as machine')
    .select('address')
    .where('matchId', '=', matchId)
    .where(wasReportedIn(raised))
    .orderBy('key')
    .execute();
  return [...new Set(rows.map(({ address }) => address))];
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
      Array.from(machines, ([key, { way, peer, firstSeen, lastSeen }]) => [
        id,
        keyText(key),
        key,
        way,
        keyText(peer),
        firstSeen,
        lastSeen,
      ]),
    ),
  );
  const replaced = seen.filter(({ isWhole }) => isWhole).map(({ id }) => id);
  await sql`
    delete from matchMachines
    where ${oneOf('matchId', replaced)} and matchId || ' ' || address not in (
      select (value ->> 0) || ' ' || (value ->> 1) from json_each(${rows}))`.execute(db);
  const isWhole = oneOf('matchId', replaced);
  await sql`
    update matchMachines set
      firstSeen = iif(${isWhole}, seen.value ->> 5, min(firstSeen, seen.value ->> 5)),
      lastSeen = iif(${isWhole}, seen.value ->> 6, max(lastSeen, seen.value ->> 6)),
      dueFrom = iif(${isWhole}, 0, min(coalesce(dueFrom, seen.value ->> 5), seen.value ->> 5))
    from json_each(${rows}) as seen
    where matchId = seen.value ->> 0 and address = seen.value ->> 1 and device = ''`.execute(db);
  const added = await sql<{ matchId: number }>`
    insert into matchMachines (matchId, address, key, way, peer, firstSeen, lastSeen)
    select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6
    from json_each(${rows})
    where true on conflict do update set key = excluded.key where key != excluded.key
    returning matchId`.execute(db);

  const gained = new Set(added.rows.map(({ matchId }) => matchId));
  await countMachines(db, [...replaced, ...gained]);
  return gained;
}

export async function countMachines(db: WorkspaceDb, matchIds: number[]): Promise<void> {
  await db
    .updateTable('matches')
    .set({ machineCount: sql`(select count(*) from matchMachines where matchId = matches.id)` })
    .where(oneOf('id', matchIds))
    .execute();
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
