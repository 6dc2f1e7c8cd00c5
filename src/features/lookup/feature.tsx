import { type Feature, lazyPart } from '#src/entity/feature.ts';
import {
  useNameCount,
  useOtherRecordCount,
  useResolutionCount,
  useSubdomainCount,
} from './queries.ts';

export const lookup: Feature = {
  routes: [{ path: '/lookup/*', Page: lazyPart(() => import('./lookup-page.tsx'), 'LookupPage') }],
  lookupTabs: [
    {
      id: 'resolutions',
      label: 'Resolutions',
      order: 10,
      types: ['domain', 'ip', 'cidr', 'url'],
      useCount: useResolutionCount,
      filledBy: 'a DNS log',
      topics: ['dns'],
      Content: lazyPart(() => import('./dns-tabs.tsx'), 'ResolutionsTab'),
    },
    {
      id: 'dns',
      label: 'DNS records',
      order: 11,
      types: ['domain', 'ip'],
      useCount: useOtherRecordCount,
      filledBy: 'a DNS log',
      topics: ['dns'],
      Content: lazyPart(() => import('./dns-tabs.tsx'), 'OtherRecordsTab'),
    },
    {
      id: 'subdomains',
      label: 'Subdomains',
      order: 12,
      types: ['domain'],
      useCount: useSubdomainCount,
      filledBy: 'a DNS log',
      topics: ['dns', 'certificates'],
      Content: lazyPart(() => import('./name-tabs.tsx'), 'SubdomainsTab'),
    },
    {
      id: 'names',
      label: 'Names',
      order: 10,
      types: ['keyword'],
      useCount: useNameCount,
      filledBy: 'a DNS log',
      Content: lazyPart(() => import('./name-tabs.tsx'), 'NamesTab'),
    },
  ],
  overview: [
    {
      band: 'recent',
      order: 70,
      Content: lazyPart(() => import('./recent-panel.tsx'), 'RecentPanel'),
    },
  ],
};
