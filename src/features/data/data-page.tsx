import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useContributions } from '#src/entity/feature.ts';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { HomeButton, Skeleton, State } from '#src/ui/layout/states.tsx';
import { LinkTabs } from '#src/ui/layout/tabs.tsx';

export function DataPage(): ReactNode {
  const { section: id = '' } = useParams();
  const sections = useContributions('data');
  const open = sections.find((section) => section.id === id);
  return (
    <Page title="Data" crumbs={[{ label: 'Workspace' }]}>
      <LinkTabs
        label="Data"
        links={sections.map((section) => ({ label: section.label, to: pages.data(section.id) }))}
      />
      <Boundary fallback={<Skeleton className="h-64" />}>
        {open ? (
          <open.Content />
        ) : (
          <State kind="missing" title="There is no such section" action={<HomeButton />} />
        )}
      </Boundary>
    </Page>
  );
}
