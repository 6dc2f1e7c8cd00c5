import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useUser } from '#src/api/session.ts';
import { useContributions } from '#src/entity/feature.ts';
import { Boundary } from '#src/ui/boundary.tsx';
import { Page } from '#src/ui/page.tsx';

export function OverviewPage(): ReactNode {
  const { organization } = useUser();
  const panels = useContributions('overview');
  return (
    <Page title="Overview" crumbs={[{ label: organization }]}>
      <div className="grid grid-flow-dense gap-4 lg:grid-cols-2">
        {panels.map(({ Content, wide }, index) => (
          <div
            key={index}
            className={clsx('grid min-w-0 grid-cols-1 empty:hidden', wide && 'lg:col-span-2')}
          >
            <Boundary>
              <Content />
            </Boundary>
          </div>
        ))}
      </div>
    </Page>
  );
}
