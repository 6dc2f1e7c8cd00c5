import { INBOUND_WAYS } from '#contract/terms/intel.ts';
// Joins findings with events and intelligence: which listed addresses connected to a flawed service.
import type { Reach } from '#contract/terms/reach.ts';
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import type { Place, Seen } from '#server/modules/attack-surface/insights/evidence.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { accusedAddresses } from '#server/modules/intel/matches/visitors.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { addressKey, type Key, keyText, keyType } from '#server/records/keys.ts';

/** One inbound connection from a listed address. */
export interface Visit extends Omit<Reach, 'exposedSince'> {
  machine: Key;
}

interface FirstContact {
  name: Key;
  time: number;
}

/** A new name is linked to a visit if the machine contacts it within this time. */
const FOLLOW_UP_MS = 3 * DAY_MS;
const READ_FIELDS = [
  'time',
  'inbound',
  'blocked',
  'addresses',
  'port',
  'bytesSent',
  'bytesReceived',
] as const;

/** The first and last visit of each day, for each address and port. */
async function readConnections(intel: IntelView, machine: Key, actors: Map<Key, string | null>) {
  const selection = {
    sources: ownSensors(intel).ids,
    machines: [machine],
    hosts: [...actors.keys()],
  };
  const days = new Map<string, [first: Visit, last: Visit]>();

  for await (const events of intel.services.sightings.events.scan(selection, READ_FIELDS)) {
    for (const { time: at, port, addresses, ...event } of events) {
      const [peer] = addresses;
      const isRefused = event.blocked || (event.bytesSent === 0 && event.bytesReceived === 0);
      if (!event.inbound || isRefused || !peer || port === null) continue;

      const actor = actors.get(peer) ?? null;
      const visit = { machine, at, address: keyText(peer), port, actor, newName: null };
      const id = `${port} ${peer} ${dayNumber(at)}`;
      const [first, last] = days.get(id) ?? [visit, visit];
      days.set(id, [at < first.at ? visit : first, at > last.at ? visit : last]);
    }
  }
  return [...new Set([...days.values()].flat())];
}

/** The names that a machine was the first of ours to contact since then, oldest first. */
async function newNames(intel: IntelView, machine: Key, since: number): Promise<FirstContact[]> {
  const { sightings } = intel.services;
  const contacts = { sources: ownSensors(intel).ids, kinds: ['contact' as const] };
  const outbound = { ...contacts, side: 'subject' as const, exceptAttributes: INBOUND_WAYS };

  const firstTimes = new Map<Key, number>();
  for await (const rows of sightings.scan({ ...outbound, keys: [machine] })) {
    for (const { value, firstSeen } of rows) {
      // Servers look up the reverse name of every visitor.
      if (keyType(value) !== 'domain' || keyText(value).endsWith('.arpa')) continue;
      firstTimes.set(value, Math.min(firstSeen, firstTimes.get(value) ?? Infinity));
    }
  }

  const keys = [...firstTimes].flatMap(([name, time]) => (time >= since ? name : []));
  const firsts = (await sightings.periods({ ...contacts, side: 'value', keys }))
    .filter(({ key, firstSeen }) => firstSeen === firstTimes.get(key))
    .map(({ key, firstSeen }) => ({ name: key, time: firstSeen }));

  const claimOf = ({ name }: FirstContact) => ({ type: 'domain' as const, value: keyText(name) });
  const standingOf = await loadStandings(intel, firsts.map(claimOf));
  return firsts
    .filter((each) => standingOf(claimOf(each)).counts)
    .sort((a, b) => a.time - b.time || a.name.localeCompare(b.name));
}

async function readVisits(intel: IntelView, machine: Key, matched: string[]): Promise<Visit[]> {
  const actors = await accusedAddresses(intel, machine, matched);
  const visits = actors.size > 0 ? await readConnections(intel, machine, actors) : [];
  visits.sort((a, b) => a.at - b.at || a.address.localeCompare(b.address));

  const names = visits[0] ? await newNames(intel, machine, visits[0].at) : [];
  for (const visit of visits) {
    const next = names.find(({ time }) => time >= visit.at);
    if (next && next.time - visit.at <= FOLLOW_UP_MS) visit.newName = keyText(next.name);
  }
  return visits;
}

export type VisitReader = (addresses: readonly Key[]) => Promise<Visit[]>;

/** Reads events only for the machines that have a match, and once for each. */
export function visitReader(intel: IntelView, matched: Map<Key, string[]>): VisitReader {
  const known = new Map<Key, Visit[]>();
  return async (addresses) => {
    const machines = [...new Set(addresses.filter((address) => matched.has(address)))];
    for (const machine of machines.filter((each) => !known.has(each))) {
      known.set(machine, await readVisits(intel, machine, matched.get(machine) ?? []));
    }
    return machines.flatMap((machine) => known.get(machine) ?? []);
  };
}

function isAt({ machine }: Visit, { address }: Place): boolean {
  if (!address || addressKey(address) === machine) return true;
  // A sensor behind NAT knows a server only by the private address that its name also has.
  return addressScope(address) !== 'private' && addressScope(keyText(machine)) === 'private';
}

/** The most telling visit to a service while it had the flaw that this evidence shows. */
export function reachOf(evidence: (Seen | (Seen & Place))[], visits: Visit[]): Reach | null {
  const reaches = evidence.flatMap((seen) => {
    if (!('protocol' in seen)) return [];
    const exposedSince = seen.gaps?.at(-1)?.[1] ?? seen.firstSeen;
    return visits
      .filter(({ at }) => at >= exposedSince && at <= (seen.endedAt ?? Infinity))
      .filter((visit) => visit.port === seen.port && isAt(visit, seen))
      .map(({ at, address, port, actor, newName }) => ({
        exposedSince,
        at,
        address,
        port,
        actor,
        newName,
      }));
  });

  const [best] = reaches.sort(
    (a, b) =>
      Number(!a.newName) - Number(!b.newName) ||
      Number(!a.actor) - Number(!b.actor) ||
      a.at - b.at ||
      a.exposedSince - b.exposedSince,
  );
  return best ?? null;
}
