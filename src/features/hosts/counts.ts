import { useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';

type HostList =
  | 'GET /pt/v2/services'
  | `GET /pt/v2/host-attributes/${'components' | 'trackers' | 'cookies'}`;

const KEEP = { keepPrevious: true };

export function countOfList(route: HostList): (subject: Subject) => number | undefined {
  return function useCount({ text: query }) {
    const [range] = useTimeRange();
    return useRead(route, { query, size: 1, ...range }, KEEP).data?.totalRecords;
  };
}

export function usePairCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const route = 'GET /pt/v2/host-attributes/pairs';
  const input = { query, size: 1, ...range };
  const parents = useRead(route, { ...input, direction: 'parents' }, KEEP).data;
  const children = useRead(route, { ...input, direction: 'children' }, KEEP).data;
  return parents && children && parents.totalRecords + children.totalRecords;
}

export function useRangeCount({ text: query }: Subject): number | undefined {
  return useRead('GET /api/v1/networks', { query, size: 1 }).data?.total;
}
