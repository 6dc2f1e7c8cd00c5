// Which listed addresses our machines dealt with, for modules that join that with their own data.
import { INBOUND_WAYS } from '#contract/terms/intel.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { isBlockKey, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import { byCloseness, findMentions } from '#server/modules/intel/indicators/mentions.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { profilesOfIndicators } from '#server/modules/intel/profiles/attribution.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { ownSensors } from './sensors.ts';

/** By machine, the keys of the matched addresses and blocks. */
export async function matchedAddresses(intel: IntelView): Promise<Map<Key, string[]>> {
  const rows = await intel.services.workspace
    .selectFrom('matches')
    .innerJoin('matchMachines as machine', 'machine.matchId', 'matches.id')
    .select(['machine.key as machine', 'matches.key'])
    .where('tenantId', '=', intel.tenantId)
    .where('device', '=', '')
    // The keys of addresses and blocks sort before those of names and texts.
    .where('matches.key', '<', 'n')
    .orderBy('matches.key')
    .orderBy('machine.key')
    .execute();
  const byMachine = [...groupBy(rows, ({ machine }) => machine as Key)];
  return new Map(byMachine.map(([machine, own]) => [machine, own.map(({ key }) => key)]));
}

/** A block stands for those of its addresses that connected to the machine. */
async function addressesUnder(intel: IntelView, machine: Key, keys: string[]): Promise<Key[]> {
  const addresses = new Set(keys.filter((key) => !isBlockKey(key)) as Key[]);
  for (const block of keys.filter(isBlockKey)) {
    const contacts = intel.services.sightings.scan({
      sources: ownSensors(intel).ids,
      kinds: ['contact'],
      attributes: INBOUND_WAYS,
      side: 'value',
      keys: rangeOfKey(block),
    });
    for await (const rows of contacts) {
      for (const { subject, value } of rows) if (subject === machine) addresses.add(value);
    }
  }
  return [...addresses];
}

/**
 * The addresses under a machine's matched keys that count as a threat now, each with its actor if
 * intelligence names one. An address on a warning list, such as a mass scanner's, does not count.
 */
export async function accusedAddresses(
  intel: IntelView,
  machine: Key,
  keys: string[],
): Promise<Map<Key, string | null>> {
  const addresses = await addressesUnder(intel, machine, keys);
  const mentionsOf = await findMentions(intel, addresses.map(keyText));
  const mentions = [...mentionsOf.values()].flat();
  const bare = [...mentionsOf.keys()].map((value) => ({ type: 'ip' as const, value }));
  const standingOf = await loadStandings(intel, [...bare, ...mentions]);
  const profilesOf = await profilesOfIndicators(intel, [...new Set(mentions.map(({ id }) => id))]);

  const accused = new Map<Key, string | null>();
  for (const address of addresses) {
    const value = keyText(address);
    const counting = (mentionsOf.get(value) ?? [])
      .filter((mention) => mention.checkable && standingOf(mention).counts)
      .sort(byCloseness);
    if (counting.length === 0 || !standingOf({ type: 'ip', value }).counts) continue;
    const profiles = counting.flatMap(({ id }) => profilesOf.get(id) ?? []);
    accused.set(address, profiles.find(({ type }) => type === 'actor')?.title ?? null);
  }
  return accused;
}
