// Whose a finding was in past months, and how urgent, so that their reports stay as they were.
import { startOfMonth } from '#contract/time.ts';
import type { FindingRow } from '#server/modules/attack-surface/tables.ts';
import { REACHED_POINTS } from './policy.ts';

type Place = Pick<FindingRow, 'owner' | 'priority' | 'daysToFix' | 'rank'>;
/** It held until some time in the month that starts at `month`. Its rank leaves out any reach. */
type FormerPlace = Place & { month: number };
type Placed = Place & Pick<FindingRow, 'reach' | 'formerPlaces'>;

const read = (stored: string | null): FormerPlace[] => (stored ? JSON.parse(stored) : []);

/**
 * Adds the place that a finding leaves, once a month. Changes in an asset's first month are not
 * kept: they set it up, and hold for any earlier scans too.
 */
export function withFormerPlace(
  before: Placed,
  after: Place,
  countedSince: number,
  now: number,
): string | null {
  const { owner, priority, daysToFix, reach, formerPlaces } = before;
  if (owner === after.owner && priority === after.priority && daysToFix === after.daysToFix) {
    return formerPlaces;
  }

  const month = startOfMonth(now);
  const places = read(formerPlaces);
  if (countedSince >= month || places.at(-1)?.month === month) return formerPlaces;
  const rank = before.rank - (reach ? REACHED_POINTS : 0);
  return JSON.stringify([...places, { month, owner, priority, daysToFix, rank }]);
}

/** A finding's place at the end of a month. */
export function placeAt(finding: Placed, end: number): Place {
  const former = read(finding.formerPlaces).find(({ month }) => month > end);
  if (!former) return finding;
  return { ...former, rank: former.rank + (finding.reach ? REACHED_POINTS : 0) };
}
