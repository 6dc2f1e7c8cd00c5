// What only events can say: who dealt with a URL, a hash or a fingerprint, and whom a DNS answer
// gave an address.
import { readValue } from '#contract/values/values.ts';
import {
  isBlockKey,
  keysAbove,
  rangeOfKey,
  textOfKey,
} from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { isTextKey, keyOfText } from '#server/modules/intel/matches/match-keys.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { EventSearch, VALUE_FIELDS } from '#server/modules/lookup/event-values.ts';
import { contactWay } from '#server/records/event.ts';
import type { Key } from '#server/records/keys.ts';
import type { EventSelection, Field, StoredEvent } from '#server/store/events/model.ts';
import { type Tallies, tallyOf } from './evidence.ts';

const WHO_AND_WHEN = ['time', 'machine', 'way', 'inbound'] as const;
const VALUE_EVIDENCE = [...WHO_AND_WHEN, ...VALUE_FIELDS] as const;
const ANSWER_EVIDENCE = ['time', 'machine', 'addresses'] as const;
export const EVIDENCE_FIELDS = [...VALUE_EVIDENCE, 'addresses'] as const;

type Evidence<Fields extends readonly Field[]> = Pick<StoredEvent, Fields[number]>;
export type EvidenceEvent = Evidence<typeof EVIDENCE_FIELDS>;

export const isAddressKey = (key: string): boolean => /^[46b]/.test(key);
export const isLookup = ({ way }: EvidenceEvent): boolean => way === 'query' || way === 'answer';

/** Up to this many addresses, the sightings can say on which days to look. */
const FEW_ADDRESSES = 2000;

/** Tallies the events that bear on some match keys. */
export class EventMatcher {
  private readonly addressKeys: Set<string>;
  private readonly prefixes: number[];

  private constructor(
    private readonly intel: IntelView,
    readonly search: EventSearch,
    addressKeys: string[],
  ) {
    this.addressKeys = new Set(addressKeys);
    const lengths = addressKeys.filter(isBlockKey).map((key) => Number(key.split('/')[1]));
    this.prefixes = [...new Set(lengths)];
  }

  static async of(intel: IntelView, keys: readonly string[]): Promise<EventMatcher> {
    const values = keys.filter(isTextKey).flatMap((key) => readValue(textOfKey(key)) ?? []);
    const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
    const search = await EventSearch.withAliases(view, values);
    return new EventMatcher(intel, search, keys.filter(isAddressKey));
  }

  add(events: readonly EvidenceEvent[], tallies: Tallies): void {
    this.addValues(events, tallies);
    this.addAnswers(events.filter(isLookup), tallies);
  }

  /** One pass over own sensors' events for all the values, and one for all the addresses. */
  async scan(tallies: Tallies, window: Partial<EventSelection> = {}): Promise<void> {
    const { events } = this.intel.services.sightings;
    const within = { sources: ownSensors(this.intel).ids, ...window };

    if (Object.keys(this.search.tests).length > 0) {
      const selection = { ...within, ...this.search.selection };
      for await (const some of events.scan(selection, [...WHO_AND_WHEN, ...this.search.fields])) {
        this.addValues(some, tallies);
      }
    }
    if (this.addressKeys.size > 0) {
      const selection = { ...within, ...this.answerSelection() };
      for await (const some of events.scan(selection, ANSWER_EVIDENCE)) {
        this.addAnswers(some, tallies);
      }
    }
  }

  private addValues(events: readonly Evidence<typeof VALUE_EVIDENCE>[], tallies: Tallies): void {
    for (const event of events) {
      const { time, machine } = event;
      const way = contactWay(event);
      for (const value of this.search.valuesIn(event)) {
        const peer = keyOfText(value) as Key;
        const { exact, wide } = tallyOf(tallies, peer);
        for (const tally of [exact, wide]) tally.addContact(machine, { way, peer }, time);
      }
    }
  }

  private addAnswers(events: readonly Evidence<typeof ANSWER_EVIDENCE>[], tallies: Tallies): void {
    for (const { time, machine, addresses } of events) {
      for (const peer of addresses) {
        for (const key of this.keysOfAddress(peer)) {
          const { exact, wide } = tallyOf(tallies, key);
          wide.addContact(machine, { way: 'answer', peer }, time);
          if (key === peer) exact.addContact(machine, { way: 'answer', peer }, time);
        }
      }
    }
  }

  private keysOfAddress(address: string): string[] {
    return [address, ...keysAbove(address, this.prefixes)].filter((key) =>
      this.addressKeys.has(key),
    );
  }

  private answerSelection(): Partial<EventSelection> {
    const hasBlocks = this.prefixes.length > 0;
    const addresses = (address: string): boolean =>
      hasBlocks ? this.keysOfAddress(address).length > 0 : this.addressKeys.has(address);
    return hasBlocks || this.addressKeys.size > FEW_ADDRESSES
      ? { ways: ['answer'], anyOf: { addresses } }
      : { ways: ['answer'], hosts: [...this.addressKeys] as Key[] };
  }
}

/** Of these keys, those of which events may say more than the sightings do. */
export async function keysInEvents(intel: IntelView, keys: readonly string[]): Promise<string[]> {
  const addresses = keys.filter(isAddressKey).sort();
  const place = { sources: ownSensors(intel).ids, side: 'value', kinds: ['dns'] } as const;
  const answered = await intel.services.sightings.occupied(place, addresses.map(rangeOfKey));
  return [...keys.filter(isTextKey), ...answered.flatMap((index) => addresses[index] ?? [])];
}

/** Keys are searched for this many at a time, which bounds the memory of a large feed. */
const KEYS_A_PASS = 200_000;

/** Tallies the events of any number of keys, in as few passes as memory allows. */
export async function scanInPasses(
  intel: IntelView,
  keys: AsyncIterable<string[]>,
  tallies: Tallies,
  windows: readonly Partial<EventSelection>[] = [{}],
): Promise<void> {
  let waiting: string[] = [];
  async function pass(): Promise<void> {
    const matcher = await EventMatcher.of(intel, waiting);
    waiting = [];
    for (const window of windows) await matcher.scan(tallies, window);
  }

  for await (const some of keys) {
    waiting = waiting.concat(some);
    if (waiting.length >= KEYS_A_PASS) await pass();
  }
  await pass();
}
