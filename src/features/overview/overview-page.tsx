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
      <div className="flex flex-wrap gap-4">
        {panels.map(({ Content, wide }, index) => (
          <div
            key={index}
            className={clsx(
              'grid min-w-0 grow basis-full grid-cols-1 empty:hidden',
              !wide && 'lg:basis-2/5',
            )}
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
