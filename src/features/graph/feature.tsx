import { Waypoints } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { nodeOfTarget } from './node-of-target.ts';

export const graph: Feature = {
  routes: [
    { path: '/graph', Page: lazyPart(() => import('./new-graph-pages.tsx'), 'ValueGraphPage') },
    {
      path: '/projects/:guid/graphs/new',
      Page: lazyPart(() => import('./new-graph-pages.tsx'), 'ArtifactsGraphPage'),
    },
    {
      path: '/projects/:guid/graphs/:id',
      Page: lazyPart(() => import('./saved-graph-page.tsx'), 'SavedGraphPage'),
    },
  ],
  valueActions: [
    {
      label: 'Open graph',
      icon: Waypoints,
      order: 5,
      applies: (target) => nodeOfTarget(target) !== null,
      to: ({ text, kind, attribute }) => pages.graph(text, kind, attribute),
    },
  ],
  projectTabs: [
    {
      id: 'graphs',
      label: 'Graphs',
      order: 10,
      Content: lazyPart(() => import('./graphs-tab.tsx'), 'GraphsTab'),
    },
  ],
};
