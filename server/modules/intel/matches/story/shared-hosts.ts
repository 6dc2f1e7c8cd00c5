// The hosts that a match's machines have in common and few others use: an attacker's next stage,
// which no report names yet.
import type { SharedHost } from '#contract/routes/intel/matches.ts';
import { STORY_WINDOW_MS } from '#contract/terms/intel.ts';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { findMentions, type Mention } from '#server/modules/intel/indicators/mentions.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { claimOfKey } from '#server/modules/intel/matches/assessment.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { type Key, keyText, keyType } from '#server/records/keys.ts';

const MOST_MACHINES_READ = 50;
const MOST_CANDIDATES = 500;
const MOST_HOSTS = 20;
const MOST_OTHERS = 10;
/** A host that was in use this long before the match is part of everyday work. */
const ESTABLISHED_MS = 30 * DAY_MS;
const LOCAL_NAME = /^[^.]+$|\.(?:arpa|local|lan|internal)$/;

function isOutside(host: Key): boolean {
  const text = keyText(host);
  return keyType(host) === 'ip' ? addressScope(text) === 'public' : !LOCAL_NAME.test(text);
}

/** What a machine dealt with in the day after a time. An address counts only if no name led to it. */
async function hostsAfter(intel: IntelView, machine: Key, time: number): Promise<Set<Key>> {
  const window = { start: time - STORY_WINDOW_MS, end: time + DAY_MS };
  const selection = { sources: ownSensors(intel).ids, machines: [machine], ...window };
  const [hosts, named] = [new Set<Key>(), new Set<Key>()];

  for await (const events of intel.services.sightings.events.scan(selection, [
    'name',
    'addresses',
  ])) {
    for (const { name, addresses } of events) {
      if (name) hosts.add(name);
      for (const address of addresses) (name && name !== address ? named : hosts).add(address);
    }
  }
  for (const address of named) hosts.delete(address);
  return hosts;
}

const isListing = ({ role, status }: Mention): boolean =>
  role === 'indicator' && status !== 'revoked';

/** Leaves out what intelligence names, and what is popular or cleared. */
async function unlisted(intel: IntelView, hosts: Key[]): Promise<Key[]> {
  const standingOf = await loadStandings(intel, hosts.map(claimOfKey));
  const unknown = hosts.filter((host) => !standingOf(claimOfKey(host)).defence);
  const mentions = await findMentions(intel, unknown.map(keyText));
  return unknown.filter((host) => !mentions.get(keyText(host))?.some(isListing));
}

/**
 * `firstContacts` has each machine of a match, earliest first. A host is rare if fewer other
 * machines ever dealt with it than share it here. The most widely shared come first, then the newest.
 */
export async function findSharedHosts(
  intel: IntelView,
  firstContacts: ReadonlyMap<Key, number>,
): Promise<SharedHost[]> {
  if (firstContacts.size < 2) return [];
  const [began = 0] = firstContacts.values();
  const counts = new Map<Key, number>();
  for (const [machine, time] of [...firstContacts].slice(0, MOST_MACHINES_READ)) {
    for (const host of await hostsAfter(intel, machine, time)) {
      counts.set(host, (counts.get(host) ?? 0) + 1);
    }
  }
  const common = [...counts].filter(([host, count]) => count > 1 && isOutside(host));
  const byCount = common.sort(([, a], [, b]) => b - a).map(([host]) => host);

  const { sightings } = intel.services;
  const contacts = { sources: ownSensors(intel).ids, kinds: ['contact'], side: 'value' } as const;
  const shared: SharedHost[] = [];
  for (const host of (await unlisted(intel, byCount)).slice(0, MOST_CANDIDATES)) {
    const selection = { ...contacts, keys: [host] };
    const all = await sightings.distinct(
      selection,
      'subject',
      firstContacts.size + MOST_OTHERS + 1,
    );
    const machines = all.filter((machine) => firstContacts.has(machine));
    const others = all.filter((machine) => !firstContacts.has(machine));
    if (others.length >= machines.length || others.length > MOST_OTHERS) continue;

    const [period] = await sightings.periods(selection);
    if (!period || period.firstSeen < began - ESTABLISHED_MS) continue;
    shared.push({
      host: keyText(host),
      machines: machines.sort().map(keyText),
      otherMachines: others.sort().map(keyText),
      firstSeen: toIsoTime(period.firstSeen),
    });
  }
  return shared
    .sort((a, b) => b.machines.length - a.machines.length || b.firstSeen.localeCompare(a.firstSeen))
    .slice(0, MOST_HOSTS);
}
