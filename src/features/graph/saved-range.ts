import { z } from 'zod';
import { timeRange } from '#contract/fields.ts';
import type { GraphSummary } from '#contract/routes/lookup/graph.ts';
import type { TimeRange } from '#src/entity/lookup/time-range.ts';
import { isSame } from '#src/ui/form/merge.ts';

const times = z.object(timeRange);

/** A saved graph's time range as a page's address holds it: whole days without their times. */
export function rangeOf({ start, end }: Pick<GraphSummary, 'start' | 'end'>): TimeRange {
  return { start: start?.replace(/T00:00:00.000Z$/, ''), end: end?.replace(/T23:59:59.*/, '') };
}

/** One time has several spellings. */
export function isSameRange(a: TimeRange, b: TimeRange): boolean {
  return isSame(times.safeParse(a).data, times.safeParse(b).data);
}
