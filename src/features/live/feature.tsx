import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { NoNetworkBanner } from './no-network-banner.tsx';

const ASKED_ABOUT = ['domain', 'ip', 'cidr', 'asn', 'url', 'email'] as const;

export const live: Feature = {
  lookupPanels: [
    {
      order: 0,
      types: ASKED_ABOUT,
      Content: lazyPart(() => import('./answers-panel.tsx'), 'AnswersPanel'),
    },
  ],
  lookupFacts: [
    {
      order: 70,
      types: ['domain'],
      Content: lazyPart(() => import('./lookup-facts.tsx'), 'PopularityFact'),
    },
    {
      order: 80,
      types: ASKED_ABOUT,
      Content: lazyPart(() => import('./lookup-facts.tsx'), 'NotAskedFact'),
    },
  ],
  settings: [
    {
      id: 'contact',
      label: 'Outside contact',
      group: 'Workspace',
      access: 'admin',
      Content: lazyPart(() => import('./contact-settings.tsx'), 'ContactSettings'),
    },
  ],
  data: [
    {
      id: 'live',
      label: 'Providers and feeds',
      order: 20,
      Content: lazyPart(() => import('./sources-section.tsx'), 'LiveSourcesSection'),
    },
    {
      id: 'outbound',
      label: 'Outbound log',
      order: 30,
      access: 'admin',
      Content: lazyPart(() => import('./outbound-log.tsx'), 'OutboundLog'),
    },
  ],
  overview: [
    { order: 75, Content: lazyPart(() => import('./overview-panels.tsx'), 'TroubledSourcesPanel') },
  ],
  banners: [{ Content: NoNetworkBanner }],
};
