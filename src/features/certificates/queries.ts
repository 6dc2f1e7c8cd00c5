import { useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';

export function useHostCertificateCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const input = { query, size: 1, ...range };
  return useRead('GET /api/v1/certificates', input, { keepPrevious: true }).data?.total;
}

export function useMatchCount({ type, text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const field = type === 'hash' ? 'fingerprint' : 'keyword';
  const input = { query, field, size: 1, ...range } as const;
  const { data } = useRead('GET /pt/v2/ssl-certificate/search', input, { keepPrevious: true });
  return data?.totalRecords;
}
