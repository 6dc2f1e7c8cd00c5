import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';

export interface Paged<Row> {
  total: number;
  results: Row[];
}

export function isStale(lastSeen: number): boolean {
  return Date.now() - lastSeen > STALE_AFTER_DAYS * DAY_MS;
}
