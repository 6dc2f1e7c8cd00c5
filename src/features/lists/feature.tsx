import { Ban } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

const LISTABLE = ['domain', 'ip', 'cidr', 'url', 'email', 'hash'] as const;
const RulePage = lazyPart(() => import('./rule-page.tsx'), 'RulePage');
const onValue = () => import('./on-value.tsx');

export const lists: Feature = {
  nav: [{ section: 'Intelligence', order: 35, label: 'Lists', to: pages.lists(), icon: Ban }],
  routes: [
    { path: '/lists', Page: lazyPart(() => import('./lists-page.tsx'), 'ListsPage') },
    { path: '/lists/new', Page: RulePage, access: 'admin' },
    { path: '/lists/:id', Page: lazyPart(() => import('./list-page.tsx'), 'ListPage') },
    { path: '/lists/:id/rule', Page: RulePage, access: 'admin' },
  ],
  lookupFacts: [{ types: LISTABLE, order: 90, Content: lazyPart(onValue, 'ListsFact') }],
};
