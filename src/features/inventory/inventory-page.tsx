import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages, withQuery } from '#contract/pages.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { LinkTabs } from '#src/ui/layout/tabs.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';

const POLL_MS = 500;
const ALL_VENDORS = { size: 10_000 };

/** The vendor whose inventory is shown; undefined for our own. */
export function useVendor(): number | undefined {
  const [params] = useUrlState();
  return Number(params.get('vendor')) || undefined;
}

export function useVendorName(id: number | undefined): string | undefined {
  const { data } = useRead('GET /api/v1/vendors', ALL_VENDORS, { enabled: Boolean(id) });
  return data?.results.find((vendor) => vendor.id === id)?.name;
}

/** Watches discovery, and refreshes the screen when it has finished. */
export function useDiscovery(vendor: number | undefined): {
  discovering: boolean;
  approved?: number;
  toReview?: number;
} {
  const { data } = useRead(
    'GET /api/v1/inventory/status',
    { vendor },
    { poll: (status) => status.discovering && POLL_MS },
  );
  useRefreshAfter(data?.discovering ?? false);
  return data ?? { discovering: false };
}

function VendorPicker({ vendor }: { vendor: number | undefined }): ReactNode {
  const vendors = useRead('GET /api/v1/vendors', ALL_VENDORS).data?.results ?? [];
  const navigate = useNavigate();
  if (vendors.length === 0) return null;
  return (
    <Select
      aria-label="Whose assets"
      className="w-44"
      value={vendor ?? ''}
      options={[
        { value: '', label: 'Your own assets' },
        ...vendors.map(({ id, name }) => ({ value: String(id), label: name })),
      ]}
      onChange={({ target }) =>
        void navigate(withQuery(location.pathname, { vendor: target.value || undefined }))
      }
    />
  );
}

interface InventoryPageProps {
  actions?: ReactNode;
  /** The page is about all vendors, so none can be chosen. */
  unscoped?: boolean;
  children: ReactNode;
}

/** The frame that the inventory's pages share. */
export function InventoryPage({ actions, unscoped, children }: InventoryPageProps): ReactNode {
  const vendor = useVendor();
  const name = useVendorName(vendor);
  const { discovering, toReview } = useDiscovery(vendor);
  const links = [
    { to: pages.inventory({ vendor }), label: 'Assets' },
    { to: pages.reviewQueue(vendor), label: 'Review', count: toReview || undefined },
    { to: pages.inventoryChanges(vendor), label: 'Changes' },
    { to: pages.seeds(vendor), label: 'Seeds' },
    { to: pages.manageVendors(), label: 'Vendors' },
  ];
  return (
    <Page
      title={name ? `Inventory of ${name}` : 'Inventory'}
      crumbs={[{ label: 'Attack surface' }]}
      badges={
        <output>
          {discovering && (
            <Badge tone="accent" icon={LoaderCircle}>
              Discovering
            </Badge>
          )}
        </output>
      }
      actions={
        <>
          {!unscoped && <VendorPicker vendor={vendor} />}
          {actions}
        </>
      }
    >
      <LinkTabs label="Inventory" links={links} />
      {children}
    </Page>
  );
}
