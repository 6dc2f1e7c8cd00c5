import type { ReactNode } from 'react';
import { useRead } from '#src/api/hooks.ts';
import { Loaded } from '#src/ui/layout/states.tsx';

/** Without the catalogue, counts of insights would read "0 of 0". This shows the failure instead. */
export function WithInsights({ children }: { children: ReactNode }): ReactNode {
  const query = useRead('GET /api/v1/attack-surface/insights', {});
  return <Loaded query={query}>{() => children}</Loaded>;
}
