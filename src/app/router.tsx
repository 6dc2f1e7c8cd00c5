import type { ReactNode } from 'react';
import { createBrowserRouter, Outlet, type RouteObject, ScrollRestoration } from 'react-router';
import type { PageRoute } from '#src/entity/feature.ts';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { features } from './features.ts';
import { Guarded, MissingPage } from './refusals.tsx';
import { SettingsPage } from './settings-page.tsx';
import { SignedIn } from './signed-in.tsx';

function Root(): ReactNode {
  return (
    <Boundary>
      <Outlet />
      <ScrollRestoration />
    </Boundary>
  );
}

function toRoute({ path, Page, access = 'viewer' }: PageRoute): RouteObject {
  const element = (
    <Guarded access={access}>
      <Page />
    </Guarded>
  );
  return { path, element };
}

const routes: PageRoute[] = [
  ...features.flatMap((feature) => feature.routes ?? []),
  { path: '/settings/:section?/*', Page: SettingsPage },
  { path: '*', Page: MissingPage },
];

export const router = createBrowserRouter([
  {
    Component: Root,
    children: [
      ...routes.filter((route) => route.access === 'public').map(toRoute),
      {
        Component: SignedIn,
        children: routes.filter((route) => route.access !== 'public').map(toRoute),
      },
    ],
  },
]);
