import { SpellCheck } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const lookAlikes: Feature = {
  nav: [
    {
      section: 'Attack surface',
      order: 14,
      label: 'Look-alikes',
      to: pages.lookAlikes(),
      icon: SpellCheck,
    },
  ],
  startPanels: [{ Content: lazyPart(() => import('./start-panel.tsx'), 'StartPanel') }],
  routes: [
    {
      path: '/look-alikes',
      Page: lazyPart(() => import('./look-alikes-page.tsx'), 'LookAlikesPage'),
    },
  ],
};
