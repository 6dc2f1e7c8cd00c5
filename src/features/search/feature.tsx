import { TextSearch } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const search: Feature = {
  nav: [
    { section: 'Investigate', order: 10, label: 'Search', to: pages.search(), icon: TextSearch },
  ],
  routes: [{ path: '/search', Page: lazyPart(() => import('./search-page.tsx'), 'SearchPage') }],
};
