// Tells apart the devices that held one address while it dealt with a match.
import { rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { holderAt, type Lease } from '#server/modules/intel/machines/leases.ts';
import {
  EventMatcher,
  EVIDENCE_FIELDS,
  keysInEvents,
} from '#server/modules/intel/matches/evidence/event-evidence.ts';
import {
  type Contact,
  type Reach,
  Tally,
} from '#server/modules/intel/matches/evidence/evidence.ts';
import { isTextKey } from '#server/modules/intel/matches/match-keys.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { contactWay } from '#server/records/event.ts';
import type { Key } from '#server/records/keys.ts';
import { keyTest } from '#server/store/events/filter.ts';
import type { StoredEvent } from '#server/store/events/model.ts';

const FIELDS = [...EVIDENCE_FIELDS, 'name'] as const;

export type EventTest = (event: Pick<StoredEvent, (typeof FIELDS)[number]>) => boolean;
export type Contacts = Contact & Record<'firstSeen' | 'lastSeen', number>;

/** Whether an event shows what a match's key stands for. */
export async function testOfMatch(intel: IntelView, key: string, reach: Reach): Promise<EventTest> {
  if (isTextKey(key)) {
    const { search } = await EventMatcher.of(intel, await keysInEvents(intel, [key]));
    return (event) => search.valuesIn(event).length > 0;
  }
  const isUnder = keyTest(reach === 'wide' ? rangeOfKey(key) : [key as Key]);
  return ({ name, addresses }) => (name !== null && isUnder(name)) || addresses.some(isUnder);
}

/** The hardware address that held an address. Before any lease is known, the first one is assumed. */
export function macAt(leases: readonly Lease[], time: number): string {
  const known = leases.filter(({ mac }) => mac);
  return (holderAt(known, time) ?? known[0])?.mac ?? '';
}

export function macsWithin(leases: readonly Lease[], start: number, end: number): string[] {
  const granted = leases.filter(({ firstSeen }) => firstSeen > start && firstSeen <= end);
  return [...new Set([macAt(leases, start), ...granted.flatMap(({ mac }) => mac ?? [])])];
}

/**
 * Splits an address's contacts from `start` on by hardware address, earliest first. Its events are
 * read only if the address changed hands.
 */
export async function contactsByDevice(
  intel: IntelView,
  { machine, leases, all }: { machine: Key; leases: readonly Lease[]; all: Contacts },
  showsMatch: EventTest,
  start = all.firstSeen,
): Promise<Map<string, Contacts>> {
  const [only = '', other] = macsWithin(leases, all.firstSeen, all.lastSeen);
  if (!other) return new Map([[only, all]]);

  // A tally sums contacts up by machine, which here is the device.
  const tally = new Tally('exact');
  const deviceAt = (time: number) => macAt(leases, time) as Key;
  const selection = {
    sources: ownSensors(intel).ids,
    machines: [machine],
    start,
    end: all.lastSeen,
  };
  for await (const events of intel.services.sightings.events.scan(selection, FIELDS)) {
    for (const event of events.filter(showsMatch)) {
      tally.addContact(deviceAt(event.time), { ...all, way: contactWay(event) }, event.time);
    }
  }
  // The first and the last contact are known even where no events are kept.
  for (const time of [all.firstSeen, all.lastSeen].filter((each) => each >= start)) {
    tally.addContact(deviceAt(time), tally.machines.get(deviceAt(time)) ?? all, time);
  }
  return new Map([...tally.machines].sort(([, a], [, b]) => a.firstSeen - b.firstSeen));
}
