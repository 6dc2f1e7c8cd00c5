import { networkInterfaces } from 'node:os';
import { MINUTE_MS } from '#contract/time.ts';
import { ownQueriesAfter } from '#server/platform/outbound/own-queries.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import type { NetworkEvent } from '#server/records/event.ts';
import { addressKey, type Key, nameKey } from '#server/records/keys.ts';
import type { Observation } from '#server/records/sink.ts';

/** What Spoor itself has asked about, and the addresses of the machine that it runs on. */
export interface OwnQueries {
  times: Map<Key, number[]>;
  addresses: string[];
}

export const OWN_TRAFFIC = 'a query that Spoor itself made';

/** Many logs cut times to the second. */
const SAME_MOMENT_MS = 1000;
/** Clocks differ, and resolvers try again. */
const NEARBY_MS = 2 * MINUTE_MS;
const NAMES_OF_A_RELAY = 3;

const loadedOf = perInstance(() => ({ lastId: 0, times: new Map<Key, number[]>() }));

export async function loadOwnQueries(services: Services): Promise<OwnQueries | undefined> {
  const loaded = loadedOf(services);
  const { times } = loaded;
  for (const asked of await ownQueriesAfter(services.workspace, loaded.lastId)) {
    const key = nameKey(asked.name);
    if (key) times.set(key, (times.get(key) ?? []).concat(asked.times));
    loaded.lastId = Math.max(loaded.lastId, asked.lastId);
  }
  if (times.size === 0) return undefined;
  const interfaces = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return { times, addresses: interfaces.map(({ address }) => address) };
}

/**
 * Tells Spoor's own traffic in a sensor's log. Behind NAT or a forwarding resolver it shows under
 * another address, which gives itself away by asking for the same names at the same moments.
 */
export class OwnTraffic {
  private readonly askers: Set<Key | null>;
  private readonly coincidences = new Map<Key, Set<Key>>();

  constructor(private readonly queries: OwnQueries) {
    this.askers = new Set(queries.addresses.map(addressKey));
  }

  hasEvent({ name, time, machine, inbound }: NetworkEvent): boolean {
    const gap = name && !inbound ? this.gapOf(name, time) : Infinity;
    if (!name || gap > NEARBY_MS) return false;
    if (this.askers.has(machine)) return true;
    if (gap > SAME_MOMENT_MS) return false;

    const names = (this.coincidences.get(machine) ?? new Set<Key>()).add(name);
    this.coincidences.set(machine, names);
    if (names.size >= NAMES_OF_A_RELAY) this.askers.add(machine);
    return true;
  }

  /** An answer names no machine. If another asked too, its event still holds the addresses. */
  hasAnswer({ kind, subject, time }: Observation): boolean {
    const isAnswer = kind === 'dns' || kind === 'name';
    return isAnswer && time !== null && this.gapOf(subject, time) <= NEARBY_MS;
  }

  private gapOf(name: Key, time: number): number {
    const times = this.queries.times.get(name);
    return times
      ? times.reduce((gap, at) => Math.min(gap, Math.abs(at - time)), Infinity)
      : Infinity;
  }
}
