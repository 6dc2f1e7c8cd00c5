import type { IndicatorType, Tlp } from '#contract/terms/intel.ts';
import { stableUuid } from './value-list.ts';

/**
 * One unbroken period in which a value is on a list. A STIX revocation is final, so a value that
 * returns to the list is a new object.
 */
export interface Stay {
  uuid: string;
  type: IndicatorType;
  value: string;
  tlp: Tlp | null;
  validUntil: number | null;
  hasEnded: boolean;
  /** When it began and last changed. These are unique in a list, and so may be a little ahead. */
  enteredAt: number;
  position: number;
  /** When it last changed, by the clock. */
  at: number;
}

const POSITION_DIGITS = 12;

/** A UUID that ends in a position in a list's history, by which its object is found again. */
export function uuidAt(list: string, kind: 'stay' | 'event', position: number): string {
  const start = stableUuid(list, kind, String(position)).slice(0, -POSITION_DIGITS);
  return start + position.toString(16).padStart(POSITION_DIGITS, '0');
}

/** Null unless `uuidAt` made this UUID for the list. */
export function positionIn(list: string, kind: 'stay' | 'event', uuid: string): number | null {
  const position = Number.parseInt(uuid.slice(-POSITION_DIGITS), 16);
  return uuidAt(list, kind, position) === uuid.toLowerCase() ? position : null;
}

/** Never in the future, when a reader would not yet act on it. */
export function startOf({ enteredAt, at }: Stay): number {
  return Math.min(enteredAt, at);
}
