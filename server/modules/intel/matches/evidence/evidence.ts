import type { SightingWay } from '#contract/terms/intel.ts';
import { earliest, latest } from '#contract/time.ts';
import { keysAbove, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { Statement } from '#server/modules/intel/indicators/statements.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { isTextKey, isUrlKey } from '#server/modules/intel/matches/match-keys.ts';
import { ownSensors } from '#server/modules/intel/matches/sensors.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import type { Selection, Side } from '#server/store/sightings/model.ts';

// Which sightings bear on an indicator, and what they add up to.

type Period = Record<'firstSeen' | 'lastSeen', number>;
type Sighting = Fact & Period;

/** An indicator stands for its own key alone, or for its subdomains or addresses too. */
export type Reach = 'exact' | 'wide';

/**
 * The sightings that count as "seen here". Contacts say which machine it was; the others are what
 * remains where contacts are off or have been deleted.
 */
export const PLACES: readonly (Pick<Selection, 'kinds' | 'attributes'> & { side: Side })[] = [
  {
    side: 'value',
    kinds: ['contact', 'dns'],
    attributes: ['query', 'tls', 'http', 'in', 'out', 'file', 'served', 'A', 'AAAA', 'CNAME'],
  },
  { side: 'subject', kinds: ['dns', 'certificate'] },
  { side: 'value', kinds: ['certificate'] },
];

/** The last place holds fingerprints, and the others hosts. */
export function placesOf(key: string): typeof PLACES {
  if (isUrlKey(key)) return [];
  return isTextKey(key) ? PLACES.slice(-1) : PLACES.slice(0, -1);
}

/** What own sensors saw under one key, apart from the machines. It is stored with the match. */
export interface Evidence {
  reach: Reach;
  /** The first ten in order. The indicator's own key sorts before any of its subdomains. */
  keys: Key[];
  ways: SightingWay[];
  firstSeen: number | null;
  lastSeen: number | null;
}

export interface Contact {
  way: SightingWay;
  peer: Key;
}

export const MOST_KEYS = 10;

function wayOf({ kind, attribute }: Fact, side: Side): SightingWay {
  if (kind === 'contact') return attribute as SightingWay;
  if (kind === 'certificate') return 'tls';
  return side === 'subject' ? 'query' : 'answer';
}

/** Adds sightings up. Neither their order nor a repeat changes the evidence, so a replay is safe. */
export class Tally {
  /** One contact of each machine: a connection if it made any, since that says more than a query. */
  readonly machines = new Map<Key, Contact & Period>();
  private readonly keys = new Set<Key>();
  private readonly ways = new Set<SightingWay>();
  private firstSeen: number | null = null;
  private lastSeen: number | null = null;

  constructor(private readonly reach: Reach) {}

  add(sighting: Sighting, side: Side): void {
    const contact = { way: wayOf(sighting, side), peer: sighting[side] };
    this.note(contact, sighting.firstSeen, sighting.lastSeen);
    if (sighting.kind === 'contact') this.noteMachine(sighting.subject, contact, sighting);
  }

  addContact(machine: Key, contact: Contact, time: number): void {
    this.note(contact, time, time);
    this.noteMachine(machine, contact, { firstSeen: time, lastSeen: time });
  }

  private note({ way, peer }: Contact, firstSeen: number, lastSeen: number): void {
    this.keys.add(peer);
    this.ways.add(way);
    this.firstSeen = Math.min(this.firstSeen ?? Infinity, firstSeen);
    this.lastSeen = Math.max(this.lastSeen ?? -Infinity, lastSeen);
  }

  private noteMachine(machine: Key, contact: Contact, seen: Period): void {
    const known = this.machines.get(machine);
    const isLookup = contact.way === 'query' || contact.way === 'answer';
    const { way, peer } = known && isLookup ? known : contact;
    this.machines.set(machine, {
      way,
      peer,
      firstSeen: Math.min(seen.firstSeen, known?.firstSeen ?? Infinity),
      lastSeen: Math.max(seen.lastSeen, known?.lastSeen ?? -Infinity),
    });
  }

  toEvidence(earlier: Evidence | null): Evidence {
    return {
      reach: this.reach,
      keys: [...new Set([...this.keys, ...(earlier?.keys ?? [])])].sort().slice(0, MOST_KEYS),
      ways: [...new Set([...this.ways, ...(earlier?.ways ?? [])])].sort(),
      firstSeen: earliest([this.firstSeen, earlier?.firstSeen ?? null]),
      lastSeen: latest([this.lastSeen, earlier?.lastSeen ?? null]),
    };
  }
}

/** By a match's key. Which reach applies is known only once its statements are read. */
export type Tallies = Map<string, Record<Reach, Tally>>;

export function tallyOf(tallies: Tallies, key: string): Record<Reach, Tally> {
  let both = tallies.get(key);
  if (!both) tallies.set(key, (both = { exact: new Tally('exact'), wide: new Tally('wide') }));
  return both;
}

/** A URL stands for its host and none of the host's subdomains. */
export function reachOf(statements: readonly Statement[]): Reach {
  return statements.length > 0 && statements.every(({ type }) => type === 'url') ? 'exact' : 'wide';
}

/** Calls `found` with the key of each indicator that would match this sighting. */
export function forEachKeyOf(
  sighting: Sighting,
  prefixes: readonly number[],
  found: (key: string, side: Side) => void,
): void {
  for (const { kinds, attributes, side } of PLACES) {
    if (!kinds.includes(sighting.kind)) continue;
    if (attributes && !attributes.includes(sighting.attribute)) continue;
    found(sighting[side], side);
    for (const key of keysAbove(sighting[side], prefixes)) found(key, side);
  }
}

/** Adds all the sightings that own sensors hold under a key to what its events say. */
export async function readHistory(
  intel: IntelView,
  key: string,
  reach: Reach,
  inEvents: Tallies,
): Promise<Tally> {
  const keys = reach === 'wide' ? rangeOfKey(key) : [key as Key];
  const sources = ownSensors(intel).ids;
  const tally = inEvents.get(key)?.[reach] ?? new Tally(reach);
  for (const place of placesOf(key)) {
    for await (const rows of intel.services.sightings.scan({ ...place, sources, keys })) {
      for (const row of rows) tally.add(row, place.side);
    }
  }
  return tally;
}
