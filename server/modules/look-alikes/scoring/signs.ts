// What makes a look-alike dangerous, and how much each sign weighs.
import { LOOK_ALIKE_SIGNS, type LookAlikeSign } from '#contract/terms/look-alikes.ts';
import { DAY_MS } from '#contract/time.ts';
import type { Evidence, Seen } from './evidence.ts';

export interface Sign {
  sign: LookAlikeSign;
  at: number;
  /** The first few, newest first. */
  values: string[];
  total: number;
}

/** With the resemblance, all other signs together stay below `reached`. */
const WEIGHTS: Record<LookAlikeSign, number> = {
  reached: 50,
  'our-trackers': 7,
  'loads-from-us': 7,
  'registered-lately': 7,
  resolves: 6,
  'takes-mail': 6,
  certificate: 4,
  reported: 4,
};
const RESEMBLANCE_WEIGHT = 8;

export const RECENT_MS = 30 * DAY_MS;
const LATELY_MS = 90 * DAY_MS;
const MOST_VALUES = 5;
/** What a resolver answers for a name that it blocks. */
const NOWHERE = ['0.0.0.0', '::'];

const only = (seen: Seen, keep: (value: string, at: number) => boolean): Seen =>
  new Map([...seen].filter(([value, at]) => keep(value, at)));

export const isSomewhere = (address: string): boolean => !NOWHERE.includes(address);

/** The records that still stand: a whole answer, or the end of the registration, replaces older ones. */
function standing({ resolution, absentAt }: Evidence, seen: Seen, types: string[]): Seen {
  const answer = types.some((type) => resolution?.records[type]) ? resolution : null;
  const records = new Map(
    types.flatMap((type) => answer?.records[type]?.map((value) => [value, answer.at]) ?? []),
  );
  const later = only(seen, (_, at) => at > (answer?.at ?? 0));
  return only(
    new Map([...records, ...later]),
    (value, at) => at > (absentAt ?? 0) && isSomewhere(value),
  );
}

export function wasEverAlive({ addresses, aliases, mailServers, question }: Evidence): boolean {
  const hadRecords = [...addresses.keys()].some(isSomewhere) || aliases.size + mailServers.size > 0;
  return hadRecords || Boolean(question?.aliveAt);
}

export const isSignOfLife = ({ sign }: Sign): boolean =>
  sign === 'resolves' || sign === 'takes-mail';

/** Your own hosts and trackers, among those that look-alikes use. */
export interface Borrowed {
  hosts: Set<string>;
  trackers: Set<string>;
}

/** Gravest first. */
export function signsOf(evidence: Evidence, ours: Borrowed, now: number): Sign[] {
  const { addresses, aliases, registeredAt, absentAt } = evidence;
  const isLately =
    registeredAt !== null && now - registeredAt < LATELY_MS && registeredAt > (absentAt ?? 0);
  const seen: Record<Exclude<LookAlikeSign, 'registered-lately'>, Seen> = {
    reached: evidence.machines,
    'our-trackers': only(evidence.trackers, (tracker) => ours.trackers.has(tracker)),
    'loads-from-us': only(evidence.loads, (host) => ours.hosts.has(host)),
    resolves: standing(evidence, new Map([...addresses, ...aliases]), ['A', 'AAAA', 'CNAME']),
    'takes-mail': standing(evidence, evidence.mailServers, ['MX']),
    certificate: evidence.certificates,
    reported: evidence.reports,
  };

  return LOOK_ALIKE_SIGNS.flatMap((sign): Sign[] => {
    if (sign === 'registered-lately') {
      return isLately ? [{ sign, at: registeredAt, values: [], total: 0 }] : [];
    }
    const newestFirst = [...seen[sign]].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
    const values = newestFirst.slice(0, MOST_VALUES).map(([value]) => value);
    return newestFirst[0]
      ? [{ sign, at: newestFirst[0][1], values, total: newestFirst.length }]
      : [];
  });
}

/** From 0 to 100. An old sign weighs half, but a visit by one of our machines never fades. */
export function dangerOf(signs: readonly Sign[], score: number, now: number): number {
  const weights = signs.map(({ sign, at }) =>
    sign === 'reached' || now - at < RECENT_MS ? WEIGHTS[sign] : WEIGHTS[sign] / 2,
  );
  return Math.round(weights.reduce((sum, each) => sum + each, (score / 100) * RESEMBLANCE_WEIGHT));
}
