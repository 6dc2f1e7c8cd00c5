import type { UseQueryResult } from '@tanstack/react-query';
import type { Input, Output } from '#contract/routes.ts';
import { useRead } from '#src/api/hooks.ts';
import { countFrom } from '#src/entity/lookup/tab-count.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';

const ACTIVITY = 'GET /api/v1/dns/activity';

export type Activity = Output<typeof ACTIVITY>;
export type RecordGroup = NonNullable<Input<typeof ACTIVITY>['group']>;

/** Over all time, whatever the page's range. */
export function useActivity(query: string, group?: RecordGroup): UseQueryResult<Activity> {
  return useRead(ACTIVITY, { query, group });
}

function useRecordCount({ text: query }: Subject, group: RecordGroup): number | undefined {
  const [range] = useTimeRange();
  return countFrom(
    useRead(ACTIVITY, { query, group, ...range }, { keepPrevious: true }),
    ({ total, undated = [] }) => total + undated.length,
  );
}

export function useResolutionCount(subject: Subject): number | undefined {
  return useRecordCount(subject, 'resolutions');
}

export function useOtherRecordCount(subject: Subject): number | undefined {
  return useRecordCount(subject, 'other');
}

export function useSubdomainCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  return countFrom(
    useRead('GET /api/v1/subdomains', { query, size: 1, ...range }, { keepPrevious: true }),
    ({ total }) => total,
  );
}

export function useNameCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  return countFrom(
    useRead('GET /api/v1/names', { query, size: 1, ...range }, { keepPrevious: true }),
    ({ total }) => total,
  );
}
