import { useRead } from '#src/api/hooks.ts';
import { countFrom } from '#src/entity/lookup/tab-count.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';

type HostList =
  | 'GET /pt/v2/services'
  | `GET /pt/v2/host-attributes/${'components' | 'trackers' | 'cookies'}`;

const KEEP = { keepPrevious: true };

export function countOfList(route: HostList): (subject: Subject) => number | undefined {
  return function useCount({ text: query }) {
    const [range] = useTimeRange();
    return countFrom(
      useRead(route, { query, size: 1, ...range }, KEEP),
      ({ totalRecords }) => totalRecords,
    );
  };
}

export function usePairCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const route = 'GET /pt/v2/host-attributes/pairs';
  const input = { query, size: 1, ...range };
  const parents = useRead(route, { ...input, direction: 'parents' }, KEEP);
  const children = useRead(route, { ...input, direction: 'children' }, KEEP);
  const [above, below] = [parents, children].map((each) =>
    countFrom(each, ({ totalRecords }) => totalRecords),
  );
  return above === undefined || below === undefined ? undefined : above + below;
}

export function useRangeCount({ text: query }: Subject): number | undefined {
  return countFrom(useRead('GET /api/v1/networks', { query, size: 1 }), ({ total }) => total);
}
