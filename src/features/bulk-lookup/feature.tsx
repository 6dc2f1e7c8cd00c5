import { ListChecks } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const bulkLookup: Feature = {
  nav: [
    {
      section: 'Investigate',
      order: 20,
      label: 'Bulk lookup',
      to: pages.bulkLookup(),
      icon: ListChecks,
    },
  ],
  routes: [{ path: '/bulk', Page: lazyPart(() => import('./bulk-page.tsx'), 'BulkPage') }],
  searches: [
    {
      heading: 'Bulk lookup',
      icon: ListChecks,
      order: 0,
      search: async (text) =>
        /[\s,;|]/.test(text) ? (await import('./offer.ts')).offerBulkLookup(text) : [],
    },
  ],
};
