import type { SelectQueryBuilder } from 'kysely';
import { STALE_AFTER_DAYS } from '#contract/findings.ts';
import { DAY_MS } from '#contract/time.ts';

export interface Paged<Row> {
  total: number;
  results: Row[];
}

export async function countRows<Tables, Name extends keyof Tables>(
  query: SelectQueryBuilder<Tables, Name, object>,
): Promise<number> {
  const counted = query.select(({ fn }) => fn.countAll<number>().as('total'));
  return ((await counted.executeTakeFirstOrThrow()) as { total: number }).total;
}

export function isStale(lastSeen: number): boolean {
  return Date.now() - lastSeen > STALE_AFTER_DAYS * DAY_MS;
}
