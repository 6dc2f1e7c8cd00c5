import { Bell } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { useNewAlerts } from './queries.ts';

const page = () => import('./alerts-page.tsx');

export const alerts: Feature = {
  nav: [
    {
      section: 'Home',
      order: 10,
      label: 'Alerts',
      to: pages.alerts(),
      icon: Bell,
      useCount: () => useNewAlerts().data?.total,
    },
  ],
  routes: [{ path: '/alerts', Page: lazyPart(page, 'AlertsPage') }],
  projectTabs: [
    { id: 'alerts', order: 10, label: 'Alerts', Content: lazyPart(page, 'ProjectAlerts') },
  ],
  overview: [{ order: 9, Content: lazyPart(() => import('./alerts-panel.tsx'), 'AlertsPanel') }],
  settings: [
    {
      id: 'notifications',
      label: 'Notifications',
      group: 'Account',
      Content: lazyPart(() => import('./notification-settings.tsx'), 'NotificationSettings'),
    },
    {
      id: 'delivery',
      label: 'Alert delivery',
      group: 'Workspace',
      access: 'admin',
      Content: lazyPart(() => import('./delivery-settings.tsx'), 'DeliverySettings'),
    },
  ],
};
