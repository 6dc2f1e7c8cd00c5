import { Database } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { DemoBanner } from './demo-banner.tsx';
import { DropAnywhere } from './drop-anywhere.tsx';

export const data: Feature = {
  nav: [{ section: 'Workspace', order: 10, label: 'Data', to: pages.data(), icon: Database }],
  routes: [
    { path: '/data/imports/:id', Page: lazyPart(() => import('./import-page.tsx'), 'ImportPage') },
    { path: '/data/:section?/*', Page: lazyPart(() => import('./data-page.tsx'), 'DataPage') },
  ],
  data: [
    {
      id: '',
      label: 'Imports',
      order: 0,
      Content: lazyPart(() => import('./imports-section.tsx'), 'ImportsSection'),
    },
    {
      id: 'sources',
      label: 'Sources',
      order: 10,
      Content: lazyPart(() => import('./sources-section.tsx'), 'SourcesSection'),
    },
    {
      id: 'formats',
      label: 'Formats',
      order: 90,
      Content: lazyPart(() => import('./formats-section.tsx'), 'FormatsSection'),
    },
  ],
  overview: [
    {
      band: 'start',
      order: 5,
      wide: true,
      Content: lazyPart(() => import('./examples-panel.tsx'), 'ExamplesPanel'),
    },
    {
      band: 'recent',
      order: 80,
      Content: lazyPart(() => import('./sources-panel.tsx'), 'SourcesPanel'),
    },
  ],
  banners: [{ Content: DemoBanner }, { access: 'analyst', Content: DropAnywhere }],
};
