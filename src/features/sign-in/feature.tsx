import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const signIn: Feature = {
  routes: [
    {
      path: '/sign-in',
      access: 'public',
      Page: lazyPart(() => import('./sign-in-page.tsx'), 'SignInPage'),
    },
    {
      path: '/sign-in/return',
      access: 'public',
      Page: lazyPart(() => import('./sign-on.tsx'), 'SignOnReturnPage'),
    },
    {
      path: '/join',
      access: 'public',
      Page: lazyPart(() => import('./join-page.tsx'), 'JoinPage'),
    },
    {
      path: '/setup',
      access: 'public',
      Page: lazyPart(() => import('./setup-page.tsx'), 'SetupPage'),
    },
  ],
  settings: [
    {
      id: 'codes',
      label: 'One-time codes',
      group: 'Account',
      order: 0.5,
      Content: lazyPart(() => import('./codes-section.tsx'), 'CodesSection'),
    },
    {
      id: 'sso',
      label: 'Single sign-on',
      group: 'Account',
      order: 0.6,
      Content: lazyPart(() => import('./sign-on-section.tsx'), 'SignOnSection'),
    },
  ],
};
