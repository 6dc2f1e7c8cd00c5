import { Boxes, PackagePlus } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

const ASSET_VALUE_TYPES = ['domain', 'ip', 'cidr', 'url', 'email', 'asn'] as const;

function useReviewCount(): number | undefined {
  return useRead('GET /api/v1/inventory/status', { vendor: undefined }).data?.toReview || undefined;
}

export const inventory: Feature = {
  nav: [
    {
      section: 'Attack surface',
      order: 6,
      label: 'Inventory',
      to: pages.inventory(),
      icon: Boxes,
      useCount: useReviewCount,
    },
  ],
  routes: [
    { path: '/inventory', Page: lazyPart(() => import('./assets/assets-page.tsx'), 'AssetsPage') },
    {
      path: '/inventory/review',
      Page: lazyPart(() => import('./review/review-page.tsx'), 'ReviewPage'),
    },
    {
      path: '/inventory/changes',
      Page: lazyPart(() => import('./changes-page.tsx'), 'ChangesPage'),
    },
    {
      path: '/inventory/seeds',
      Page: lazyPart(() => import('./seeds/seeds-page.tsx'), 'SeedsPage'),
    },
    {
      path: '/inventory/vendors',
      Page: lazyPart(() => import('./vendors/vendors-page.tsx'), 'VendorsPage'),
    },
    {
      path: '/inventory/assets/:uuid',
      Page: lazyPart(() => import('./assets/asset-page.tsx'), 'AssetPage'),
    },
  ],
  lookupFacts: [
    {
      types: [...ASSET_VALUE_TYPES, 'hash'],
      Content: lazyPart(() => import('./lookup-fact.tsx'), 'InventoryFact'),
    },
  ],
  valueActions: [
    {
      label: 'Add to inventory',
      icon: PackagePlus,
      access: 'analyst',
      order: 80,
      applies: ({ type }) => ASSET_VALUE_TYPES.some((each) => each === type),
      Dialog: lazyPart(() => import('./assets/add-assets-dialog.tsx'), 'AddValuesDialog'),
    },
  ],
  searches: [
    {
      heading: 'Assets',
      icon: Boxes,
      async search(query, signal) {
        const assets = await api('GET /api/v1/inventory/find', { query }, signal);
        return assets.map(({ name, type, uuid, vendorName }) => ({
          label: name,
          hint: [ASSET_TYPE_LABELS[type], vendorName].filter(Boolean).join(' · '),
          to: pages.asset(uuid),
        }));
      },
    },
  ],
};
