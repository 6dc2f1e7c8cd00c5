import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import type { Key } from '#server/records/keys.ts';
import { type Device, deviceOf } from '#server/records/lease.ts';
import type { Row } from '#server/store/sightings/model.ts';

/** One device's hold on an address, from its first acknowledgement to its last renewal. */
export interface Lease extends Device {
  firstSeen: number;
  lastSeen: number;
}

/** A renewal often leaves the name out. */
function isRenewal(lease: Lease, { mac, hostName }: Device): boolean {
  return lease.mac === mac && (!hostName || !lease.hostName || hostName === lease.hostName);
}

function joinRenewals(rows: readonly Row[]): Lease[] {
  const grants = rows
    .flatMap((row) => [row.firstSeen, row.lastSeen].map((time) => ({ time, ...deviceOf(row) })))
    .sort((a, b) => a.time - b.time);

  const leases: Lease[] = [];
  const namesByMac = new Map<string | null, string | null>();
  for (const { time, mac, hostName: given } of grants) {
    const hostName = given ?? namesByMac.get(mac) ?? null;
    namesByMac.set(mac, hostName);
    const last = leases.at(-1);
    if (last && isRenewal(last, { mac, hostName })) {
      Object.assign(last, { hostName, lastSeen: time });
    } else leases.push({ mac, hostName, firstSeen: time, lastSeen: time });
  }
  return leases;
}

/** The leases of each address, oldest first. */
export async function loadLeases(intel: IntelView, keys: Key[]): Promise<Map<Key, Lease[]>> {
  const sources = ownSensors(intel).ids;
  const selection = { sources, kinds: ['lease'], side: 'subject', keys } as const;
  const pages: Row[][] = [];
  for await (const rows of intel.services.sightings.scan(selection)) pages.push(rows);

  const byMachine = groupBy(pages.flat(), ({ subject }) => subject);
  return new Map([...byMachine].map(([key, rows]) => [key, joinRenewals(rows)]));
}

/** A device holds an address until another is given it, since a sensor can miss renewals. */
export function holderAt(leases: readonly Lease[] | undefined, time = Infinity): Lease | undefined {
  return leases?.findLast(({ firstSeen }) => firstSeen <= time);
}
