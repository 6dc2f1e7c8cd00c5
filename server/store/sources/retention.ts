import type { Kind } from '#server/records/fact.ts';

/** How long a source keeps its data. Without `kinds`, it covers every sighting and document. */
export interface RetentionRule {
  days: number;
  kinds?: readonly Kind[];
}

/** The data that a rule has just deleted from a source: whatever was last seen before this time. */
export interface Expiry extends Pick<RetentionRule, 'kinds'> {
  before: number;
}
