import { Globe } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const start: Feature = {
  nav: [
    { section: 'Attack surface', order: 5, label: 'Your domains', to: pages.start(), icon: Globe },
  ],
  routes: [{ path: '/start', Page: lazyPart(() => import('./start-page.tsx'), 'StartPage') }],
  overview: [
    {
      band: 'start',
      order: 0,
      wide: true,
      Content: lazyPart(() => import('./next-step.tsx'), 'NextStepOnOverview'),
    },
  ],
};
