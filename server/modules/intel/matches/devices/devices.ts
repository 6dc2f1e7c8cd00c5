// Which devices a match's addresses stood for. That is stored with the match, so that lists can
// count, name and search thousands of machines without reading their leases.
import { type Selectable, sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { holderAt, type Lease, loadLeases } from '#server/modules/intel/machines/leases.ts';
import type { Reach } from '#server/modules/intel/matches/evidence/evidence.ts';
import { countMachines } from '#server/modules/intel/matches/machines.ts';
import { raiseMatches } from '#server/modules/intel/matches/raises.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Key } from '#server/records/keys.ts';
import { contactsByDevice, macAt, macsWithin, testOfMatch } from './contacts.ts';

const ADDRESSES_AT_ONCE = 200;

type Row = Selectable<WorkspaceTables['matchMachines']>;

function matchIds({ services, tenantId }: IntelView) {
  return services.workspace.selectFrom('matches').select('id').where('tenantId', '=', tenantId);
}

const PARTIAL_INDEXES = {
  dueMachines: sql`dueFrom is not null`,
  laterDevices: sql`device != ''`,
};

/** Left to itself, SQLite would read every machine of every match by the primary key. */
async function rowsIn(intel: IntelView, index: keyof typeof PARTIAL_INDEXES): Promise<Row[]> {
  const query = sql<Row>`
    select * from matchMachines indexed by ${sql.id(index)}
    where ${PARTIAL_INDEXES[index]} and matchId in ${matchIds(intel)}`;
  return (await query.execute(intel.services.workspace)).rows;
}

/** Marks addresses to be worked out again. A new lease bears only on contacts that came after it. */
export async function forgetDevices(
  intel: IntelView,
  leasedAt: ReadonlyMap<Key, number> | 'all',
): Promise<void> {
  const since = leasedAt === 'all' ? 0 : [...leasedAt.values()].reduce((a, b) => Math.min(a, b));
  let update = intel.services.workspace
    .updateTable('matchMachines')
    .set({ dueFrom: sql`min(coalesce(dueFrom, ${since}), ${since})` })
    .where('matchId', 'in', matchIds(intel))
    .where('device', '=', '')
    .where('lastSeen', '>=', since);
  if (leasedAt !== 'all') update = update.where(oneOf('key', [...leasedAt.keys()]));
  await update.execute();
}

/** The rows of the devices that dealt with a match after the address's first. */
async function laterDevices(intel: IntelView, first: Row, held: Row[], leases: Lease[]) {
  const firstMac = macAt(leases, first.firstSeen);
  const isSameFirst = firstMac === first.mac;
  const start = isSameFirst ? Math.max(first.dueFrom ?? 0, first.firstSeen) : first.firstSeen;
  const settled = held.filter(({ firstSeen }) => firstSeen < start);
  const isKnown = (mac: string): boolean =>
    mac === firstMac || settled.some(({ device }) => device === mac);
  if (macsWithin(leases, start, first.lastSeen).every(isKnown)) return settled;

  const { key, reach } = await intel.services.workspace
    .selectFrom('matches')
    .select(['key', sql<Reach>`coalesce(evidence ->> 'reach', 'wide')`.as('reach')])
    .where('id', '=', first.matchId)
    .executeTakeFirstOrThrow();
  const address = { machine: first.key as Key, leases, all: { ...first, peer: first.peer as Key } };
  const found = await contactsByDevice(intel, address, await testOfMatch(intel, key, reach), start);
  const others = [...found].filter(([mac]) => !isKnown(mac));
  return [...settled, ...others.map(([device, contacts]) => ({ ...first, ...contacts, device }))];
}

/** Rewrites the rows of an address that changed hands. A device that was reported stays so. */
async function storeDevices(
  intel: IntelView,
  { first, held, leases }: { first: Row; held: Row[]; leases: Lease[] },
  lastRaise: number,
): Promise<void> {
  const { matchId, address } = first;
  const later = await laterDevices(intel, first, held, leases);
  const isStillFirst = !later.some(({ device }) => device === first.mac);
  const rows = [first, ...later].map((row) => {
    const { mac = null, hostName = null } = holderAt(leases, row.firstSeen) ?? {};
    const same = [first, ...held].find((each) => each.mac === mac);
    const before = same ?? (row === first && isStillFirst ? first : null);
    return { ...row, mac, hostName, raised: before?.raised ?? null, dueFrom: null };
  });

  await intel.services.workspace.transaction().execute(async (db) => {
    // A raise of this same run has made no alert yet, so it reports these devices too.
    const match = db.selectFrom('matches').select('raised').where('id', '=', matchId);
    const pending = await match.where('raised', '>', lastRaise).executeTakeFirst();
    for (const row of rows) row.raised ??= pending?.raised ?? null;

    await db
      .deleteFrom('matchMachines')
      .where((where) => where.and({ matchId, address }))
      .execute();
    await db.insertInto('matchMachines').values(rows).execute();
    await countMachines(db, [matchId]);
    if (later.length > held.length) await raiseMatches(db, [matchId], new Set([matchId]));
  });
}

/** `lastRaise` is the number of the last raise before this run of the follower. */
export async function nameDevices(intel: IntelView, lastRaise: number): Promise<void> {
  const db = intel.services.workspace;
  const due = await rowsIn(intel, 'dueMachines');
  if (due.length === 0) return;
  const placeOf = ({ matchId, address }: Row): string => `${matchId} ${address}`;
  const later = groupBy(await rowsIn(intel, 'laterDevices'), placeOf);

  const byMachine = groupBy(due, ({ key }) => key as Key);
  for (const keys of chunksOf([...byMachine.keys()], ADDRESSES_AT_ONCE)) {
    const leasesOf = await loadLeases(intel, keys);
    const names = [];
    for (const first of keys.flatMap((key) => byMachine.get(key) ?? [])) {
      const { matchId, address, firstSeen, lastSeen } = first;
      const leases = leasesOf.get(first.key as Key) ?? [];
      const held = later.get(placeOf(first)) ?? [];
      const device = holderAt(leases, firstSeen);
      if (held.length > 0 || macsWithin(leases, firstSeen, lastSeen).length > 1) {
        await storeDevices(intel, { first, held, leases }, lastRaise);
      } else names.push([matchId, address, device?.mac, device?.hostName]);
    }
    await sql`
      update matchMachines set mac = value ->> 2, hostName = value ->> 3, dueFrom = null
      from json_each(${JSON.stringify(names)})
      where matchId = value ->> 0 and address = value ->> 1`.execute(db);
  }
}
