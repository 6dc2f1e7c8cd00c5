import type { ReactNode } from 'react';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { useRead } from '#src/api/hooks.ts';
import { State } from '#src/ui/layout/states.tsx';
import { useVendor } from './surface.ts';

/** An empty list of problems, with how much of the surface was checked for them. */
export function AllClear({ title }: { title: string }): ReactNode {
  const { data, isError } = useRead('GET /api/v1/attack-surface/summary', { vendor: useVendor() });
  return (
    <State kind="nothing-found" title={title}>
      {data && `${describeCoverage(data.coverage)}.`}
      {isError && 'How many assets were checked could not be loaded.'}
    </State>
  );
}
