import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const signIn: Feature = {
  routes: [
    {
      path: '/sign-in',
      access: 'public',
      Page: lazyPart(() => import('./sign-in-page.tsx'), 'SignInPage'),
    },
    {
      path: '/setup',
      access: 'public',
      Page: lazyPart(() => import('./setup-page.tsx'), 'SetupPage'),
    },
  ],
};
