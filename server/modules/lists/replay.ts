// Runs past events against a list's entries, to count what it would have stopped.
import type { RehearsalResult } from '#contract/routes/intel/lists.ts';
import { REHEARSAL_DAYS } from '#contract/terms/lists.ts';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { keysAbove, placeValue, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { EventSearch, VALUE_FIELDS } from '#server/modules/lookup/event-values.ts';
import { clearedValues } from '#server/modules/lookup/judgements.ts';
import { sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { StoredEvent } from '#server/store/events/model.ts';
import type { Placed } from './building/team-input.ts';

const MOST_SHOWN = 500;
const MOST_PARTNERS = 10;
const FIELDS = ['time', 'machine', 'way', 'inbound', 'name', 'addresses', ...VALUE_FIELDS] as const;

type Event = Pick<StoredEvent, (typeof FIELDS)[number]>;
export type Replayed = Omit<RehearsalResult, 'listed' | 'held' | 'leftOut'>;

interface Tally {
  requests: number;
  lastAt: number;
  /** The machines of an entry, or the entries of a machine. */
  partners: Set<string>;
}

function count(tallies: Map<string, Tally>, name: string, partner: string, time: number): void {
  const tally = tallies.get(name) ?? { requests: 0, lastAt: 0, partners: new Set() };
  tallies.set(name, tally);
  tally.requests++;
  tally.lastAt = Math.max(tally.lastAt, time);
  tally.partners.add(partner);
}

function busiest(tallies: Map<string, Tally>) {
  return [...tallies]
    .sort(([, a], [, b]) => b.requests - a.requests)
    .slice(0, MOST_SHOWN)
    .map(([name, { requests, lastAt, partners }]) => ({
      name,
      requests,
      lastAt: toIsoTime(lastAt),
      count: partners.size,
      some: [...partners].slice(0, MOST_PARTNERS),
    }));
}

export class Replay {
  /** Whether a name, an address or a block is stopped, by key. A cleared name lets its subdomains through. */
  private readonly hosts = new Map<string, boolean>();
  private readonly prefixes: number[] = [];
  private readonly others: Value[] = [];
  private readonly sources: number[];

  constructor(private readonly intel: IntelView) {
    this.sources = sensorsOf(intel.sources, intel.tenantId).ids;
  }

  async add(entries: readonly Placed[]): Promise<void> {
    const urls = entries.filter(({ type }) => type === 'url');
    const contacted = await this.intel.services.sightings.occupied(
      { sources: this.sources, kinds: ['contact'], side: 'value' },
      urls.map(({ key }) => ({ from: key as Key, to: key as Key })),
    );
    const possible = [
      ...entries.filter(({ type }) => type !== 'url'),
      ...contacted.map((index) => urls[index] as Placed),
    ];

    for (const { key, type, value } of possible) {
      if (type === 'domain') {
        this.hosts.set(key, true);
      } else if (type === 'ip') {
        // A piece of a block is stored under the key of the whole.
        const { key: own, prefix } = placeValue(value);
        this.hosts.set(own, true);
        if (prefix !== null && !this.prefixes.includes(prefix)) this.prefixes.push(prefix);
      } else {
        const read = readValue(value);
        if (read) this.others.push(read);
      }
    }
  }

  async run(onProgress: (share: number) => Promise<void>): Promise<Replayed> {
    const { services, tenantId } = this.intel;
    for (const text of await clearedValues(services, tenantId)) {
      if (readValue(text)?.type === 'domain') this.hosts.set(placeValue(text).key, false);
    }
    const view = { sightings: services.sightings, sources: this.intel.sourceIds };
    const search = await EventSearch.withAliases(view, this.others);
    const isListed = (key: string): boolean => this.entryOf(key) !== null;
    const anyOf = { ...search.tests, name: isListed, addresses: isListed };

    const now = Date.now();
    const window = { sources: this.sources, start: now - REHEARSAL_DAYS * DAY_MS, end: now };
    const covered = await services.sightings.events.coverage(window);
    const days = [...new Set(covered.map(({ day }) => day))];
    const [byEntry, byMachine] = [new Map<string, Tally>(), new Map<string, Tally>()];
    let requests = 0;

    for (const [index, day] of days.entries()) {
      const start = Math.max(window.start, day * DAY_MS);
      const selection = { ...window, anyOf, start, end: Math.min(now, (day + 1) * DAY_MS - 1) };
      for await (const events of services.sightings.events.scan(selection, FIELDS)) {
        for (const event of events) {
          const entry = this.stopperOf(event, search);
          if (entry === null) continue;
          const machine = keyText(event.machine);
          requests++;
          count(byEntry, entry, machine, event.time);
          count(byMachine, machine, entry, event.time);
        }
      }
      await onProgress((index + 1) / days.length);
    }

    return {
      requests,
      machines: byMachine.size,
      entries: byEntry.size,
      daysLogged: Math.min(days.length, REHEARSAL_DAYS),
      byEntry: busiest(byEntry).map(({ name: value, count: machines, some, ...rest }) => ({
        value,
        machines,
        someMachines: some,
        ...rest,
      })),
      byMachine: busiest(byMachine).map(({ name: address, count: entries, some, ...rest }) => ({
        address,
        entries,
        someEntries: some,
        ...rest,
      })),
    };
  }

  private entryOf(key: string): string | null {
    const nearest = this.hosts.has(key)
      ? key
      : keysAbove(key, this.prefixes).find((above) => this.hosts.has(above));
    return nearest !== undefined && this.hosts.get(nearest) ? textOfKey(nearest) : null;
  }

  /** The entry that would have stopped an event. One that only repeats a request counts for none. */
  private stopperOf(event: Event, search: EventSearch): string | null {
    const { way, inbound, name, addresses } = event;
    if (way === 'alert' || (inbound && way !== 'file')) return null;
    const named = name && this.entryOf(name);
    const addressed = addresses.map((key) => this.entryOf(key)).find(Boolean) ?? null;
    if (way === 'answer') return named ? null : addressed;
    if (way !== 'file') return named ?? addressed ?? search.valuesIn(event)[0] ?? null;
    return named || addressed ? null : (search.valuesIn({ ...event, url: null })[0] ?? null);
  }
}
