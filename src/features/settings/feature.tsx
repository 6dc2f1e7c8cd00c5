import { api } from '#src/api/client.ts';
import { type Feature, lazyPart, type PageSection } from '#src/entity/feature.ts';

const activity = () => import('./activity-sections.tsx');
const labels = () => import('./label-sections.tsx');
const keys = () => import('./key-sections.tsx');

const account: PageSection[] = [
  {
    id: 'profile',
    label: 'Profile',
    Content: lazyPart(() => import('./profile-section.tsx'), 'ProfileSection'),
  },
  { id: 'api-keys', label: 'API keys', Content: lazyPart(keys, 'ApiKeysSection') },
  {
    id: 'quotas',
    label: 'Quotas',
    Content: lazyPart(() => import('./quota-section.tsx'), 'QuotaSection'),
  },
  { id: 'history', label: 'Search history', Content: lazyPart(activity, 'HistorySection') },
];

const workspace: PageSection[] = [
  { id: 'activity', label: 'Team activity', Content: lazyPart(activity, 'TeamSection') },
  {
    id: 'classified',
    label: 'Classified items',
    Content: lazyPart(() => import('./classified-section.tsx'), 'ClassifiedSection'),
  },
  {
    id: 'tagged',
    label: 'Search by tag',
    Content: lazyPart(() => import('./tagged-section.tsx'), 'TaggedSection'),
  },
  { id: 'tags', label: 'Tags', Content: lazyPart(labels, 'TagsSection') },
  { id: 'brands', label: 'Brands', Content: lazyPart(labels, 'BrandsSection') },
  {
    id: 'organizations',
    label: 'Business units',
    Content: lazyPart(labels, 'BusinessUnitsSection'),
  },
  {
    id: 'members',
    label: 'Members',
    Content: lazyPart(() => import('./members-section.tsx'), 'MembersSection'),
  },
  {
    id: 'sensor-keys',
    label: 'Sensor keys',
    access: 'admin',
    Content: lazyPart(keys, 'SensorKeysSection'),
  },
  {
    id: 'audit',
    label: 'Audit log',
    access: 'admin',
    Content: lazyPart(() => import('./audit-section.tsx'), 'AuditSection'),
  },
];

const instance: PageSection[] = [
  {
    id: 'tenants',
    label: 'Organizations',
    access: 'operator',
    Content: lazyPart(() => import('./tenants-section.tsx'), 'TenantsSection'),
  },
  {
    id: 'api',
    label: 'API reference',
    Content: lazyPart(() => import('./api-section.tsx'), 'ApiReferenceSection'),
  },
];

function inGroup(group: PageSection['group'], sections: PageSection[]): PageSection[] {
  return sections.map((section, order) => ({ ...section, group, order }));
}

export const settings: Feature = {
  settings: [
    ...inGroup('Account', account),
    ...inGroup('Workspace', workspace),
    ...inGroup('Instance', instance),
  ],
  tagColors: () => api('GET /v0/workspace/tag', {}),
};
