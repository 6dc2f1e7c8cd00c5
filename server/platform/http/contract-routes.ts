import { type Route, splitRouteKey, type Method } from '#contract/route.ts';
import { routeGroups } from '#contract/routes.ts';

export interface DeclaredRoute {
  key: string;
  group: string;
  method: Method;
  path: string;
  route: Route;
}

/** The contract as a flat list. */
export const declaredRoutes: DeclaredRoute[] = Object.entries(routeGroups).flatMap(
  ([group, routes]) =>
    Object.entries<Route>(routes).map(([key, route]) => ({
      key,
      group,
      route,
      ...splitRouteKey(key),
    })),
);
