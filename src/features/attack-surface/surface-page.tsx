import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import { useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { LinkTabs } from '#src/ui/layout/tabs.tsx';
import { GettingStarted } from './getting-started.tsx';
import { isBlank, REFRESH_MS, type Summary, surfacePage, useVendor } from './surface.ts';

const TABS = [
  ['', 'Priorities'],
  ['/fixes', 'Fixes'],
  ['/my-fixes', 'My fixes'],
  ['/findings', 'Findings'],
  ['/cves', 'CVEs'],
  ['/components', 'Components'],
  ['/changes', 'Changes'],
] as const;
/** Somebody who has just added a domain or a scan is waiting for this page to fill. */
const WAITING_MS = 1500;

function SurfacePicker(): ReactNode {
  const vendor = useVendor();
  const navigate = useNavigate();
  const vendors = useRead('GET /api/v1/attack-surface/vendors', {}).data?.results ?? [];
  if (vendors.length === 0) return null;
  const surfaces = [{ id: OWN_SURFACE, name: 'Your own assets' }, ...vendors];
  return (
    <Select
      aria-label="Whose attack surface"
      className="w-48"
      value={vendor}
      options={surfaces.map(({ id, name }) => ({ value: String(id), label: name }))}
      onChange={({ target }) =>
        navigate({ search: Number(target.value) ? `vendor=${target.value}` : '' })
      }
    />
  );
}

interface SurfacePageProps {
  title: string;
  /** The page is beneath the tabs' pages, and shows no tabs. */
  detail?: boolean;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: (summary: Summary) => ReactNode;
}

/** The frame of every page about one surface: the organization's own, or a vendor's. */
export function SurfacePage({
  title,
  detail,
  actions,
  children,
  ...header
}: SurfacePageProps): ReactNode {
  const vendor = useVendor();
  const [range] = useTimeRange();
  const query = useRead(
    'GET /api/v1/attack-surface/summary',
    { vendor, ...range },
    { keepPrevious: true, poll: (summary) => (isBlank(summary) ? WAITING_MS : REFRESH_MS) },
  );
  const vendorCrumbs = [
    { label: 'Vendors', to: pages.vendors() },
    { label: query.data?.name ?? 'Vendor', to: surfacePage(vendor) },
  ];
  const crumbs = [
    { label: 'Attack surface', to: detail || vendor ? pages.attackSurface() : undefined },
    ...(vendor ? vendorCrumbs : []),
  ];
  const allActions = (
    <>
      <SurfacePicker />
      {actions}
      {!detail && (
        <ButtonLink
          icon={Printer}
          to={surfacePage(vendor, '/report', { month: range.end?.slice(0, 7) })}
        >
          Report
        </ButtonLink>
      )}
    </>
  );
  const links = TABS.map(([path, label]) => ({ to: surfacePage(vendor, path), label }));
  const fullTitle = vendor && query.data ? `${title}: ${query.data.name}` : title;

  return (
    <Page {...header} title={title} heading={fullTitle} crumbs={crumbs} actions={allActions}>
      {!detail && <LinkTabs label="Attack surface" links={links} />}
      <Loaded query={query} skeleton={<Skeleton className="h-96" />}>
        {(summary) => (isBlank(summary) ? <GettingStarted summary={summary} /> : children(summary))}
      </Loaded>
    </Page>
  );
}
