import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useUser } from '#src/api/session.ts';
import { type OverviewPanel, useContributions } from '#src/entity/feature.ts';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Page } from '#src/ui/layout/page.tsx';

const BANDS = [
  { id: 'start', heading: null },
  { id: 'attention', heading: 'Needs your attention' },
  { id: 'network', heading: 'Your network' },
  { id: 'surface', heading: 'Attack surface' },
  { id: 'recent', heading: 'Recent work' },
] as const;

interface BandProps {
  heading: string | null;
  panels: OverviewPanel[];
}

/** Panels share a row evenly. A band whose panels all draw nothing is hidden with its heading. */
function Band({ heading, panels }: BandProps): ReactNode {
  return (
    <div className="flex flex-col gap-2 not-has-[[data-panel]>:not(template)]:hidden">
      {heading && <h2 className="text-base font-semibold">{heading}</h2>}
      <div className="flex flex-wrap gap-4">
        {panels.map(({ Content, wide }, index) => (
          <div
            key={index}
            data-panel
            className={clsx(
              'grid min-w-0 grow grid-cols-1 not-has-[>:not(template)]:hidden',
              wide ? 'basis-full' : 'basis-88',
            )}
          >
            <Boundary>
              <Content />
            </Boundary>
          </div>
        ))}
      </div>
    </div>
  );
}

export function OverviewPage(): ReactNode {
  const { organization } = useUser();
  const panels = useContributions('overview');
  return (
    <Page title="Overview" crumbs={[{ label: organization }]}>
      {BANDS.map(({ id, heading }) => (
        <Band
          key={id}
          heading={heading}
          panels={panels.filter(({ band = 'attention' }) => band === id)}
        />
      ))}
    </Page>
  );
}
