import { type Feature, lazyPart } from '#src/entity/feature.ts';
import { useHostCertificateCount, useMatchCount } from './queries.ts';

const tab = { id: 'certificates', label: 'Certificates', order: 21 };

export const certificates: Feature = {
  routes: [
    {
      path: '/pivot/certificate',
      Page: lazyPart(() => import('./certificate-page.tsx'), 'CertificatePage'),
    },
    {
      path: '/pivot/certificate-field',
      Page: lazyPart(() => import('./field-page.tsx'), 'CertificateFieldPage'),
    },
  ],
  lookupTabs: [
    {
      ...tab,
      types: ['domain', 'ip', 'cidr'],
      useCount: useHostCertificateCount,
      filledBy: 'a scan',
      topics: ['certificates'],
      Content: lazyPart(() => import('./tables.tsx'), 'HostCertificatesTab'),
    },
    {
      ...tab,
      types: ['email', 'keyword'],
      useCount: useMatchCount,
      filledBy: 'a scan',
      Content: lazyPart(() => import('./tables.tsx'), 'CertificateMatchesTab'),
    },
    {
      ...tab,
      label: 'Certificate',
      types: ['hash'],
      useCount: useMatchCount,
      filledBy: 'a scan',
      Content: lazyPart(() => import('./certificate-page.tsx'), 'CertificateTab'),
    },
  ],
};
