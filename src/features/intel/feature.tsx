import { ClipboardCheck, Newspaper, Radar, VenetianMask } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { VALUE_TYPES } from '#contract/values/values.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';
import {
  searchArticles,
  searchProfiles,
  useContactCount,
  useMentionCount,
  useNewMatchCount,
} from './queries.ts';

const section = 'Intelligence';
const WriteArticlePage = lazyPart(
  () => import('./articles/write-article-page.tsx'),
  'WriteArticlePage',
);

export const intel: Feature = {
  nav: [
    {
      section: 'Your network',
      order: 10,
      label: 'Matches',
      to: pages.matches(),
      icon: Radar,
      useCount: useNewMatchCount,
    },
    { section, order: 20, label: 'Articles', to: pages.articles(), icon: Newspaper },
    { section, order: 30, label: 'Profiles', to: pages.profiles(), icon: VenetianMask },
    { section, order: 40, label: 'Unclear values', to: pages.review(), icon: ClipboardCheck },
  ],
  routes: [
    { path: '/intel/review', Page: lazyPart(() => import('./review-page.tsx'), 'ReviewPage') },
    {
      path: '/intel/matches',
      Page: lazyPart(() => import('./matches/matches-page.tsx'), 'MatchesPage'),
    },
    {
      path: '/intel/matches/:id',
      Page: lazyPart(() => import('./matches/match-page.tsx'), 'MatchPage'),
    },
    {
      path: '/intel/articles',
      Page: lazyPart(() => import('./articles/articles-page.tsx'), 'ArticlesPage'),
    },
    { path: '/intel/articles/new', Page: WriteArticlePage, access: 'analyst' },
    {
      path: '/intel/articles/:guid',
      Page: lazyPart(() => import('./articles/article-page.tsx'), 'ArticlePage'),
    },
    { path: '/intel/articles/:guid/edit', Page: WriteArticlePage, access: 'analyst' },
    {
      path: '/intel/profiles',
      Page: lazyPart(() => import('./profiles/profiles-page.tsx'), 'ProfilesPage'),
    },
    {
      path: '/intel/profiles/:id',
      Page: lazyPart(() => import('./profiles/profile-page.tsx'), 'ProfilePage'),
    },
  ],
  lookupPanels: [
    {
      order: 0,
      types: ['domain', 'ip', 'cidr', 'url', 'email', 'hash'],
      Content: lazyPart(() => import('./reputation-panel.tsx'), 'ReputationPanel'),
    },
  ],
  lookupTabs: [
    {
      id: 'intel',
      label: 'Intelligence',
      order: 13,
      types: VALUE_TYPES.filter((type) => type !== 'cve'),
      useCount: useMentionCount,
      filledBy: 'a threat report',
      Content: lazyPart(() => import('./intel-tab.tsx'), 'IntelTab'),
    },
    {
      id: 'contacts',
      label: 'Machines',
      order: 14,
      types: ['domain', 'ip', 'cidr'],
      useCount: useContactCount,
      filledBy: 'a DNS log',
      Content: lazyPart(() => import('./matches/contacts-tab.tsx'), 'ContactsTab'),
    },
  ],
  valueColumns: [
    {
      id: 'reputation',
      header: 'Reputation',
      order: 0,
      types: VALUE_TYPES,
      tables: ['bulk'],
      Cell: lazyPart(() => import('./reputation-badge.tsx'), 'ReputationCell'),
      fetchFields: async (values) =>
        (await import('./reputation-badge.tsx')).fetchReputationFields(values),
    },
  ],
  data: [
    {
      id: 'contacts',
      label: 'Contacts',
      order: 40,
      Content: lazyPart(() => import('./matches/contacts-section.tsx'), 'ContactsSection'),
    },
  ],
  settings: [
    {
      id: 'ageing',
      label: 'Indicator ageing',
      group: 'Workspace',
      order: 2,
      Content: lazyPart(() => import('./ageing-section.tsx'), 'AgeingSection'),
    },
  ],
  overview: [
    { order: 10, Content: lazyPart(() => import('./matches/matches-panel.tsx'), 'MatchesPanel') },
  ],
  searches: [
    { heading: 'Profiles', icon: VenetianMask, search: searchProfiles },
    { heading: 'Articles', icon: Newspaper, search: searchArticles },
  ],
};
