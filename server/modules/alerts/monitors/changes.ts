import type { AlertContent } from '#contract/terms/alerts.ts';
import { DAY_MS } from '#contract/time.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import type { Observation } from './observe.ts';

export interface Change {
  change: string;
  title: string;
  content: AlertContent;
  before: string[];
  after: string[];
  sources: number[];
  seenAt: number;
  /** The tab of the monitored value's lookup that shows it. Without one, the result is looked up. */
  tab?: string;
}

export type LastAlert = Pick<Change, 'after' | 'seenAt'>;

/** What a monitor knew before the observations that are now judged. */
export interface Knowledge {
  query: string;
  startedAt: number;
  partial: boolean;
  knows(observation: Observation): boolean;
  /** Whether all these sources are providers that answer about it for the first time. */
  isFirstAnswer(sources: number[]): boolean;
  /** Its latest alert about each kind of change. */
  lastAlerts: Map<string, LastAlert>;
}

const MOST_LISTED = 20;

const latest = (observations: Observation[], time: 'firstSeen' | 'lastSeen'): number =>
  observations.reduce((most, each) => Math.max(most, each[time]), 0);

function resultsOf(observations: Observation[]): string[] {
  return observations
    .slice(0, MOST_LISTED)
    .map(({ result }) => result)
    .sort();
}

/** Whether something that the monitor had not seen is a change, rather than the past filled in. */
function isChange(knowledge: Knowledge, unknown: Observation, known: Observation[]): boolean {
  const { lens, sources, firstSeen, lastSeen } = unknown;
  const predatesMonitor = firstSeen < knowledge.startedAt;
  if (knowledge.partial && predatesMonitor) return false;
  // A keyword is never asked about, so no answer is its first.
  const isFirstAnswer = !lens.family && knowledge.isFirstAnswer(sources);
  if (isFirstAnswer && (predatesMonitor || known.length === 0)) return false;
  // What is seen while the monitor runs always counts, whatever other records' clocks said.
  if (!lens.replaces || lastSeen >= knowledge.startedAt) return true;
  return lastSeen >= latest(known, 'firstSeen');
}

/** What a monitor's last alert ended on, and whatever else it has seen since. */
function resultsBefore(known: Observation[], lastAlert: LastAlert | undefined): string[] {
  if (!lastAlert) {
    const knownUntil = latest(known, 'lastSeen');
    return resultsOf(known.filter(({ lastSeen }) => lastSeen > knownUntil - DAY_MS));
  }
  const seenSince = known.filter(({ lastSeen }) => lastSeen > lastAlert.seenAt);
  return [...new Set([...lastAlert.after, ...resultsOf(seenSince)])].sort();
}

function toChange(
  { query, lastAlerts }: Knowledge,
  added: Some<Observation>,
  known: Observation[],
): Change {
  const [first] = added;
  const { lens, change, content } = first;
  const seenAt = latest(added, 'firstSeen');
  const hostTab = content === 'certificates' ? 'certificates' : 'resolutions';
  return {
    change,
    content,
    seenAt,
    title: lens.title(query, first),
    before: lens.replaces ? resultsBefore(known, lastAlerts.get(change)) : [],
    after: resultsOf([...added, ...known.filter(({ lastSeen }) => lastSeen >= seenAt)]),
    sources: [...new Set(added.flatMap(({ sources }) => sources))],
    tab: lens.replaces && hostTab,
  };
}

/** Returns the changes, and the observations that they tell of. */
export function findChanges(
  knowledge: Knowledge,
  observations: Observation[],
): { changes: Change[]; told: Set<Observation> } {
  const { knows } = knowledge;
  const now = Date.now();
  const groups = [...groupBy(observations, ({ change }) => change).values()].map((group) => {
    // A record from a clock that runs ahead must not make the present look like the past.
    const known = group.filter((each) => knows(each) && each.firstSeen <= now);
    const added = group.filter((each) => !knows(each) && isChange(knowledge, each, known));
    const [first, ...others] = added.sort((a, b) => b.firstSeen - a.firstSeen);
    const changes = first?.lens.replaces
      ? [toChange(knowledge, [first, ...others], known)]
      : added.map((each) => toChange(knowledge, [each], []));
    return { added, changes };
  });

  // A certificate that the host presents also names it, which needs no second alert.
  const changes = groups.flatMap((group) => group.changes);
  const presented = changes.flatMap(({ change, after }) => (change === 'certificate' ? after : []));
  return {
    changes: changes.filter(
      ({ change, after }) => change !== 'certificate_issued' || !presented.includes(after[0] ?? ''),
    ),
    told: new Set(groups.flatMap(({ added }) => added)),
  };
}
