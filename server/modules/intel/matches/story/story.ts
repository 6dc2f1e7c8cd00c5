// The story of a match: which machine was first, and what each did around its first contact.
import type { MatchStory, StoryMachine } from '#contract/routes/intel/matches.ts';
import { STORY_WINDOW_MS } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { toEventRecord } from '#server/modules/intel/events/events.ts';
import { withVerdicts } from '#server/modules/intel/events/verdicts.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { loadLeases } from '#server/modules/intel/machines/leases.ts';
import { loadMachineNames } from '#server/modules/intel/machines/names.ts';
import {
  type Contacts,
  contactsByDevice,
  type EventTest,
  testOfMatch,
} from '#server/modules/intel/matches/devices/contacts.ts';
import {
  EventMatcher,
  keysInEvents,
} from '#server/modules/intel/matches/evidence/event-evidence.ts';
import {
  type Evidence,
  readHistory,
  type Tallies,
} from '#server/modules/intel/matches/evidence/evidence.ts';
import { findMatch, toWireMatch } from '#server/modules/intel/matches/matches.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { addressKey, type Key, keyText } from '#server/records/keys.ts';
import type { StoredEvent } from '#server/store/events/model.ts';
import { findSharedHosts } from './shared-hosts.ts';
import { summaryOf } from './story-text.ts';

const MOST_MACHINES = 20;
const MOST_ROWS = 30;

interface Row {
  event: StoredEvent;
  repeats: number;
  isMatch: boolean;
}

/** Events are repeats if they differ only in their times, sizes and the server that answered. */
function identityOf(event: StoredEvent): string {
  const { way, name, addresses, port, url, md5, sha1, sha256, signature, blocked } = event;
  return [way, name ?? addresses[0], port, url, md5, sha1, sha256, signature, blocked].join('\0');
}

async function eventsAround(
  intel: IntelView,
  machine: Key,
  time: number,
  showsMatch: EventTest,
): Promise<Pick<StoryMachine, 'events' | 'omitted'>> {
  const sensors = ownSensors(intel);
  const [start, end] = [time - STORY_WINDOW_MS, time + STORY_WINDOW_MS];
  const selection = { sources: sensors.ids, machines: [machine], start, end };

  const folded = new Map<string, Row>();
  for await (const events of intel.services.sightings.events.scan(selection)) {
    for (const event of events) {
      const isMatch = showsMatch(event);
      const identity = `${isMatch} ${event.time < time} ${identityOf(event)}`;
      const { event: first = event, repeats = 0 } = folded.get(identity) ?? {};
      const earlier = event.time < first.time ? event : first;
      folded.set(identity, { event: earlier, repeats: repeats + 1, isMatch });
    }
  }

  // Where not all fit, the match itself, alerts and files stay, and then what is nearest in time.
  const isTelling = ({ event, isMatch }: Row): number =>
    Number(isMatch || event.way === 'alert' || event.way === 'file');
  const distance = ({ event }: Row): number => Math.abs(event.time - time);
  const kept = [...folded.values()]
    .sort((a, b) => isTelling(b) - isTelling(a) || distance(a) - distance(b))
    .slice(0, MOST_ROWS)
    .sort((a, b) => a.event.time - b.event.time);
  const records = kept.map(({ event, ...marks }) => ({
    ...toEventRecord(event, sensors),
    ...marks,
  }));
  return {
    events: await withVerdicts(intel, records),
    omitted: folded.size - kept.length,
  };
}

export async function readStory(intel: IntelView, id: number): Promise<MatchStory> {
  const found = await findMatch(intel, id);
  const match = await toWireMatch(intel, found, { allNames: true });
  const { key, assessment } = found;
  const { reach = 'wide' } = JSON.parse(found.evidence ?? '{}') as Partial<Evidence>;

  const inEvents: Tallies = new Map();
  const matcher = await EventMatcher.of(intel, await keysInEvents(intel, [key]));
  const machines = match.machines.flatMap((address) => addressKey(address) ?? []);
  if (machines.length > 0) {
    await matcher.scan(inEvents, {
      machines,
      start: assessment.firstSeen,
      end: assessment.lastSeen,
    });
  }
  const history = await readHistory(intel, key, reach, inEvents);
  const inOrder = [...history.machines].sort(([, a], [, b]) => a.firstSeen - b.firstSeen);
  const firstAddresses = inOrder.slice(0, MOST_MACHINES);
  const keys = firstAddresses.map(([machine]) => machine);

  const showsMatch = await testOfMatch(intel, key, reach);
  const leasesOf = await loadLeases(intel, keys);
  const devices: (Contacts & { machine: Key })[] = [];
  for (const [machine, all] of firstAddresses) {
    const leases = leasesOf.get(machine) ?? [];
    const byDevice = await contactsByDevice(intel, { machine, leases, all }, showsMatch);
    for (const contacts of byDevice.values()) devices.push({ ...contacts, machine });
  }
  const told = devices.sort((a, b) => a.firstSeen - b.firstSeen).slice(0, MOST_MACHINES);

  const nameOf = await loadMachineNames(intel, keys.map(keyText));
  const story: StoryMachine[] = [];
  for (const { machine, way, firstSeen, lastSeen } of told) {
    const address = keyText(machine);
    story.push({
      address,
      name: nameOf(address, firstSeen).name,
      way,
      firstSeen: toIsoTime(firstSeen),
      lastSeen: toIsoTime(lastSeen),
      ...(await eventsAround(intel, machine, firstSeen, showsMatch)),
    });
  }

  const firstContacts = new Map(inOrder.map(([machine, { firstSeen }]) => [machine, firstSeen]));
  const whole = { ...match, story, sharedHosts: await findSharedHosts(intel, firstContacts) };
  return { ...whole, summary: summaryOf(whole) };
}
