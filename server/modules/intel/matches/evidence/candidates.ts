import { prefixesIn, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import {
  matchKeysAmong,
  underMatchKeys,
  watchedIndicators,
  watchedKeys,
} from '#server/modules/intel/matches/match-keys.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { type ArrivedEvents, tallyArrivedEvents } from './event-arrivals.ts';
import { keysInEvents, scanInPasses } from './event-evidence.ts';
import { forEachKeyOf, PLACES, placesOf, type Tallies, tallyOf } from './evidence.ts';

// Finds the keys that both intelligence and own sensors hold, whichever side came first.

/** Up to this many indicators, their keys fit in memory. */
const FEW_INDICATORS = 50_000;

/** Gives each key a row, to be reviewed. */
export async function noteCandidates(
  { services, tenantId }: IntelView,
  keys: readonly string[],
): Promise<void> {
  for (const chunk of chunksOf(keys, 5000)) {
    const rows = chunk.map((key) => ({ tenantId, key, foundAt: Date.now() }));
    await services.workspace.insertInto('matches').values(rows).orIgnore().execute();
  }
}

export interface History {
  /** The keys that were found. */
  seen: Set<string>;
  /** All that events hold under these keys, so that a review need not read them again. */
  inEvents: Tallies;
}

/** Those of the match keys under which own sensors hold a sighting. */
export async function keysInSightings(intel: IntelView, all: string[]): Promise<string[]> {
  const sources = ownSensors(intel).ids;
  const found: string[][] = [];
  for (const place of PLACES) {
    const keys = all.filter((key) => placesOf(key).includes(place)).sort();
    const ranges = keys.map(rangeOfKey);
    const occupied = await intel.services.sightings.occupied({ ...place, sources }, ranges);
    found.push(occupied.flatMap((index) => keys[index] ?? []));
  }
  return found.flat();
}

/** Looks through the sensors' history for a range of indicators. */
export async function matchIndicators(
  intel: IntelView,
  after: number,
  upTo: number,
): Promise<History> {
  const history: History = { seen: new Set(), inEvents: new Map() };
  const sources = ownSensors(intel).ids;
  if (sources.length === 0 || after >= upTo) return history;

  async function note(keys: string[]): Promise<void> {
    await noteCandidates(intel, keys);
    for (const key of keys) history.seen.add(key);
  }

  async function* afterSightings(): AsyncIterable<string[]> {
    for await (const all of watchedKeys(intel, after, upTo)) {
      await note(await keysInSightings(intel, all));
      yield keysInEvents(intel, all);
    }
  }

  await scanInPasses(intel, afterSightings(), history.inEvents);
  await note([...history.inEvents.keys()]);
  return history;
}

/** What arrived for one tenant in one run, and that an indicator watches for. */
export class Arrivals {
  /** The earliest lease that arrived for each address. */
  readonly leasedAt = new Map<Key, number>();
  private readonly tallies: Tallies = new Map();
  private readonly events: ArrivedEvents[] = [];
  private keysAsked = 0;
  private everyKey: Set<string> | undefined;

  constructor(
    private readonly intel: IntelView,
    private readonly lastIndicator: number,
  ) {}

  async add({ source, facts, seenAgain, events }: ChangeSet): Promise<void> {
    if (events) this.events.push({ ...events, source });
    const sightings = [...facts, ...seenAgain];
    for (const { kind, subject, firstSeen } of sightings) {
      if (kind !== 'lease') continue;
      this.leasedAt.set(subject, Math.min(firstSeen, this.leasedAt.get(subject) ?? Infinity));
    }

    const prefixes = await prefixesIn(this.intel.db, 'indicators');
    const watched = await this.watchedAmong(sightings, prefixes);
    if (watched.size === 0) return;
    for (const sighting of sightings) {
      forEachKeyOf(sighting, prefixes, (key, side) => {
        if (!watched.has(key)) return;
        const tally = tallyOf(this.tallies, key);
        tally.wide.add(sighting, side);
        if (key === sighting[side]) tally.exact.add(sighting, side);
      });
    }
  }

  async finish(): Promise<Tallies> {
    await tallyArrivedEvents(this.intel, this.events, this.lastIndicator, this.tallies);
    return this.tallies;
  }

  /** A small post asks for its own keys. A large import soon gains by reading all keys once. */
  private async watchedAmong(
    sightings: ChangeSet['facts'],
    prefixes: number[],
  ): Promise<Set<string>> {
    if (this.everyKey) return this.everyKey;
    const keys = new Set<string>();
    for (const sighting of sightings) forEachKeyOf(sighting, prefixes, (key) => keys.add(key));
    this.keysAsked += keys.size;

    const all = watchedIndicators(this.intel);
    const readsAll = this.lastIndicator <= Math.min(FEW_INDICATORS, this.keysAsked);
    const named = readsAll ? all : all.where(underMatchKeys([...keys]));
    const watched = new Set(await matchKeysAmong(named));
    if (readsAll) this.everyKey = watched;
    return watched;
  }
}
