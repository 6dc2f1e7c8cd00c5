import { type Route, splitRouteKey, type Method } from '#contract/route.ts';
import { routeGroups } from '#contract/routes.ts';
import { type Replacer, v2DatesOf } from './v2-dates.ts';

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

/** One of the methods and paths at which a route answers. */
export interface Endpoint extends DeclaredRoute {
  /** Its own method and path. `key` names the route. */
  id: string;
  dates: Replacer | undefined;
}

/** Each route under its own path and its aliases, and those of `/pt/v2` under `/v2` too. */
export const endpoints: Endpoint[] = declaredRoutes.flatMap((declared) =>
  [declared.key, ...(declared.route.aliases ?? [])]
    .flatMap((id) => [...new Set([id, id.replace(' /pt/v2/', ' /v2/')])])
    .map((id) => {
      const { method, path } = splitRouteKey(id);
      return { ...declared, id, method, path, dates: v2DatesOf(path) };
    }),
);
