import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const status: Feature = {
  settings: [
    {
      id: 'status',
      label: 'Status',
      group: 'Instance',
      order: -1,
      access: 'operator',
      Content: lazyPart(() => import('./status-section.tsx'), 'StatusSection'),
    },
  ],
};
