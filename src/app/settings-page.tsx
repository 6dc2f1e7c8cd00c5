import type { ReactNode } from 'react';
import { Navigate, NavLink, useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useContributions, useSectionAccess } from '#src/entity/feature.ts';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { Guarded, MissingPage } from './refusals.tsx';

const GROUPS = ['Account', 'Workspace', 'Instance'] as const;

/** On a phone the sections form one row that scrolls sideways. */
function centreInRow(link: HTMLElement | null): void {
  if (!link) return;
  const row = link.closest('nav');
  row?.scrollTo({ left: link.offsetLeft - (row.clientWidth - link.offsetWidth) / 2 });
}

/** The frame around the sections that features contribute. */
export function SettingsPage(): ReactNode {
  const { section: id } = useParams();
  const sections = useContributions('settings');
  const access = useSectionAccess(id);
  const groups = GROUPS.map((name) => ({
    name,
    members: sections.filter(({ group = 'Workspace' }) => group === name),
  })).filter((group) => group.members.length > 0);

  const first = groups[0]?.members[0];
  if (!id && first) return <Navigate replace to={pages.settings(first.id)} />;
  const open = sections.find((section) => section.id === id);
  if (!open) {
    return (
      <Guarded access={access ?? 'viewer'}>
        <MissingPage />
      </Guarded>
    );
  }

  return (
    <Page title={open.label} crumbs={[{ label: 'Settings', to: pages.settings() }]}>
      <div className="flex gap-x-8 gap-y-4 max-lg:flex-col">
        <nav
          aria-label="Settings"
          className="fade-overflow relative flex shrink-0 gap-4 max-lg:overflow-x-auto max-lg:border-b max-lg:pb-2 lg:w-44 lg:flex-col"
        >
          {groups.map(({ name, members }) => (
            <div key={name} className="flex gap-px lg:flex-col">
              <p className="px-2 pb-1 text-xs text-muted max-lg:hidden">{name}</p>
              {members.map((section) => (
                <NavLink
                  key={section.id}
                  ref={section === open ? centreInRow : undefined}
                  to={pages.settings(section.id)}
                  className="nav-link lg:h-7"
                >
                  {section.label}
                </NavLink>
              ))}
            </div>
          ))}
        </nav>
        <div className="flex min-w-0 flex-1 flex-col gap-8">
          <Boundary key={open.id} fallback={<Skeleton className="h-64" />}>
            <open.Content />
          </Boundary>
        </div>
      </div>
    </Page>
  );
}
