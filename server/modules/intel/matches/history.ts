import { dayNumber } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { Statement } from '#server/modules/intel/indicators/statements.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { Key } from '#server/records/keys.ts';
import { observedDays } from '#server/store/sightings/calendar.ts';
import { keysInSightings } from './evidence/candidates.ts';
import { EventMatcher, keysInEvents } from './evidence/event-evidence.ts';
import { reachOf, readHistory, type Tallies } from './evidence/evidence.ts';
import { matchKeysOf } from './match-keys.ts';
import { ownSensors } from './sensors.ts';

/** What own sensors hold under an indicator's key. */
export interface History {
  machines: Key[];
  lastSeen: number;
  /** Many machines use it day after day, as they do a service and seldom a threat. */
  daily: boolean;
}

const DAILY_USE = { machines: 10, days: 3, withinDays: 7 };

async function isInDailyUse(intel: IntelView, key: string, lastSeen: number): Promise<boolean> {
  const sources = ownSensors(intel).ids;
  const selection = { sources, side: 'value', kinds: ['contact'], keys: rangeOfKey(key) } as const;
  const recent = new Set<number>();
  for await (const rows of intel.services.sightings.scan(selection)) {
    for (const day of rows.flatMap(observedDays)) {
      if (day > dayNumber(lastSeen) - DAILY_USE.withinDays) recent.add(day);
    }
  }
  return recent.size >= DAILY_USE.days;
}

async function keysSeen(intel: IntelView, all: string[], inEvents: Tallies): Promise<Set<string>> {
  const sources = ownSensors(intel).ids;
  if (sources.length === 0) return new Set();
  const matcher = await EventMatcher.of(intel, await keysInEvents(intel, all));
  await matcher.scan(inEvents);
  return new Set([...(await keysInSightings(intel, all)), ...inEvents.keys()]);
}

/** What each of these statements would match, if anything. It stores no match. */
export async function searchHistory(
  intel: IntelView,
  statements: readonly Statement[],
): Promise<Map<Statement, History>> {
  const pairs = statements.flatMap((statement) =>
    matchKeysOf(statement).map((key) => ({ key, statement })),
  );
  const byKey = groupBy(pairs, ({ key }) => key);
  const inEvents: Tallies = new Map();

  const histories = new Map<Statement, History>();
  for (const key of await keysSeen(intel, [...byKey.keys()], inEvents)) {
    const named = byKey.get(key)?.map(({ statement }) => statement) ?? [];
    const tally = await readHistory(intel, key, reachOf(named), inEvents);
    const { lastSeen } = tally.toEvidence(null);
    if (lastSeen === null) continue;
    const machines = [...tally.machines.keys()];
    const daily =
      machines.length >= DAILY_USE.machines && (await isInDailyUse(intel, key, lastSeen));
    for (const statement of named) histories.set(statement, { machines, lastSeen, daily });
  }
  return histories;
}
