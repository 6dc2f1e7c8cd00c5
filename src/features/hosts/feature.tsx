import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { countOfList, usePairCount, useRangeCount } from './counts.ts';

const types = ['domain', 'ip', 'cidr', 'url'] as const;
const attributeTabs = () => import('./attribute-tabs.tsx');
const pivotPages = () => import('./pivot-pages.tsx');
const networks = () => import('./networks.tsx');

export const hosts: Feature = {
  routes: [
    { path: '/pivot/tracker', Page: lazyPart(pivotPages, 'TrackerPage') },
    { path: '/pivot/cookie', Page: lazyPart(pivotPages, 'CookiePage') },
    { path: '/pivot/cookie-domain', Page: lazyPart(pivotPages, 'CookieDomainPage') },
    { path: '/pivot/component', Page: lazyPart(pivotPages, 'ComponentPage') },
  ],
  lookupFacts: [
    { order: 20, types: ['ip', 'cidr'], Content: lazyPart(networks, 'NetworkFacts') },
    { order: 20, types: ['domain'], Content: lazyPart(networks, 'LatestAddressFact') },
    { order: 10, types: ['asn'], Content: lazyPart(networks, 'OperatorFact') },
  ],
  valueColumns: [
    {
      id: 'network',
      header: 'Network',
      types: ['ip'],
      tables: ['addresses', 'servers'],
      Cell: lazyPart(networks, 'AddressNetworkCell'),
      fetchFields: async (values) => (await networks()).fetchNetworkFields(values),
    },
  ],
  lookupTabs: [
    {
      id: 'networks',
      label: 'Networks',
      order: 10,
      types: ['asn'],
      useCount: useRangeCount,
      filledBy: 'an IP-to-AS table',
      Content: lazyPart(networks, 'NetworksTab'),
    },
    {
      id: 'services',
      label: 'Services',
      order: 30,
      types,
      useCount: countOfList('GET /pt/v2/services'),
      filledBy: 'a scan',
      topics: ['hosts'],
      Content: lazyPart(() => import('./services-tab.tsx'), 'ServicesTab'),
    },
    {
      id: 'components',
      label: 'Components',
      order: 31,
      types,
      useCount: countOfList('GET /pt/v2/host-attributes/components'),
      filledBy: 'a scan',
      topics: ['hosts'],
      Content: lazyPart(attributeTabs, 'ComponentsTab'),
    },
    {
      id: 'trackers',
      label: 'Trackers',
      order: 32,
      types,
      useCount: countOfList('GET /pt/v2/host-attributes/trackers'),
      filledBy: 'a page capture',
      topics: ['hosts'],
      Content: lazyPart(attributeTabs, 'TrackersTab'),
    },
    {
      id: 'cookies',
      label: 'Cookies',
      order: 33,
      types,
      useCount: countOfList('GET /pt/v2/host-attributes/cookies'),
      filledBy: 'a page capture',
      topics: ['hosts'],
      Content: lazyPart(attributeTabs, 'CookiesTab'),
    },
    {
      id: 'pairs',
      label: 'Host pairs',
      order: 34,
      types,
      useCount: usePairCount,
      filledBy: 'a page capture',
      topics: ['hosts'],
      Content: lazyPart(() => import('./pairs-tab.tsx'), 'PairsTab'),
    },
  ],
};
