import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { useMatchCount, useVersionCount } from './queries.ts';

export const whois: Feature = {
  routes: [
    { path: '/pivot/whois', Page: lazyPart(() => import('./field-page.tsx'), 'WhoisFieldPage') },
  ],
  lookupTabs: [
    {
      id: 'whois',
      label: 'WHOIS',
      order: 20,
      types: ['domain', 'ip', 'cidr', 'asn'],
      useCount: useVersionCount,
      filledBy: 'a WHOIS reply',
      topics: ['registration'],
      Content: lazyPart(() => import('./whois-tab.tsx'), 'WhoisTab'),
    },
    {
      id: 'whois',
      label: 'WHOIS',
      order: 20,
      types: ['email', 'keyword'],
      useCount: useMatchCount,
      filledBy: 'a WHOIS reply',
      Content: lazyPart(() => import('./matches-table.tsx'), 'WhoisMatchesTab'),
    },
  ],
  lookupFacts: [
    {
      order: 20,
      types: ['domain', 'url'],
      Content: lazyPart(() => import('./header-facts.tsx'), 'RegistrationFacts'),
    },
  ],
};
