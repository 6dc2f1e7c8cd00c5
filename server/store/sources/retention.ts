import type { Kind } from '#server/records/fact.ts';

/** How long a source keeps its data. Without `kinds`, it covers every sighting and document. */
export interface RetentionRule {
  days: number;
  kinds?: readonly Kind[];
}
