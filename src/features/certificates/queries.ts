import { useRead } from '#src/api/hooks.ts';
import { countFrom } from '#src/entity/lookup/tab-count.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';

export function useHostCertificateCount({ text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const input = { query, size: 1, ...range };
  return countFrom(
    useRead('GET /api/v1/certificates', input, { keepPrevious: true }),
    ({ total }) => total,
  );
}

export function useMatchCount({ type, text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const field = type === 'hash' ? 'fingerprint' : 'keyword';
  const input = { query, field, size: 1, ...range } as const;
  const found = useRead('GET /pt/v2/ssl-certificate/search', input, { keepPrevious: true });
  return countFrom(found, ({ totalRecords }) => totalRecords);
}
