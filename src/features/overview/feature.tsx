import { House } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const overview: Feature = {
  nav: [{ section: 'Home', order: 0, label: 'Overview', to: pages.home(), icon: House }],
  routes: [{ path: '/', Page: lazyPart(() => import('./overview-page.tsx'), 'OverviewPage') }],
};
