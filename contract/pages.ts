/** Adds a query string, leaving out what is not set. */
export function withQuery(
  path: string,
  query: Record<string, string | number | undefined> = {},
): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return search.size > 0 ? `${path}?${search}` : path;
}

/** Mail and chat programs end a link at an apostrophe or a bracket, so those are escaped too. */
function segment(text: string): string {
  return encodeURIComponent(text).replace(
    /['()]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
}

/** The address of every page, for links in the dashboard and in API replies. */
export const pages = {
  home: () => '/',
  setup: (token: string) => `/setup#${token}`,
  /** What is known of the organization's domains; with `add`, the screen that asks for them. */
  start: (add?: 'domains') => withQuery('/start', { add }),
  /** Takes up an invitation or resets a password. A fragment reaches no server's log. */
  join: (token: string) => `/join#${token}`,
  signIn: (next?: string) => withQuery('/sign-in', { next }),
  signOnReturn: () => '/sign-in/return',
  lookup: (value: string, tab?: string) => withQuery(`/lookup/${segment(value)}`, { tab }),
  /** Everything that shares a value that has no type of its own, such as a cookie's name. */
  pivot: (kind: string, value: string, attribute?: string) =>
    withQuery(`/pivot/${segment(kind)}`, { value, attribute }),
  search: (query?: string) => withQuery('/search', { query }),
  bulkLookup: () => '/bulk',
  projects: () => '/projects',
  project: (guid: string) => `/projects/${guid}`,
  graph: (value: string, kind?: string, attribute?: string) =>
    withQuery('/graph', { value, kind, attribute }),
  /** A saved graph, or a new one of the artifacts. */
  projectGraph: (guid: string, id: number | 'new', range?: { start?: string; end?: string }) =>
    withQuery(`/projects/${guid}/graphs/${id}`, range),
  profiles: () => '/intel/profiles',
  profile: (id: string) => `/intel/profiles/${segment(id)}`,
  articles: () => '/intel/articles',
  article: (guid: string) => `/intel/articles/${segment(guid)}`,
  /** The form for a new article, or for one of the team's own. */
  writeArticle: (guid?: string) => `/intel/articles/${guid ? `${segment(guid)}/edit` : 'new'}`,
  matches: () => '/intel/matches',
  machines: () => '/machines',
  /** `at` says which holder of the address is meant, where the range has no end. */
  machine: (address: string, query?: Record<string, string | undefined>) =>
    withQuery(`/machines/${segment(address)}`, query),
  newHere: (query?: { tab?: string; end?: string }) => withQuery('/new-here', query),
  match: (id: number) => `/intel/matches/${id}`,
  lists: () => '/lists',
  list: (id: string, query?: { tab?: string; filter?: string }) => withQuery(`/lists/${id}`, query),
  /** The form for a new list, or for a list's rule. */
  listRule: (id?: string) => `/lists/${id ? `${id}/rule` : 'new'}`,
  review: () => '/intel/review',
  inventory: (query?: Record<string, string | number | undefined>) =>
    withQuery('/inventory', query),
  reviewQueue: (vendor?: number) => withQuery('/inventory/review', { vendor }),
  seeds: (vendor?: number) => withQuery('/inventory/seeds', { vendor }),
  addSeed: (vendor?: number) => withQuery('/inventory/seeds', { vendor, add: 'seeds' }),
  inventoryChanges: (vendor?: number) => withQuery('/inventory/changes', { vendor }),
  manageVendors: () => '/inventory/vendors',
  addVendor: () => withQuery('/inventory/vendors', { add: 'vendor' }),
  asset: (uuid: string) => `/inventory/assets/${uuid}`,
  attackSurface: (vendor?: number) => withQuery('/attack-surface', { vendor }),
  fixes: () => '/attack-surface/fixes',
  cves: (vendor?: number) => withQuery('/attack-surface/cves', { vendor }),
  cve: (id: string) => `/attack-surface/cves/${id}`,
  assetFindings: (asset: string, vendor?: number) =>
    withQuery('/attack-surface/findings', { asset, vendor }),
  vendors: () => '/attack-surface/vendors',
  lookAlikes: (query?: { tab?: string; filter?: string; resembles?: string }) =>
    withQuery('/look-alikes', query),
  /** The inbox, with one alert open if it is given. */
  alerts: (alert?: number) => withQuery('/alerts', { alert }),
  import: (id: number) => `/data/imports/${id}`,
  data: (section?: string) => (section ? `/data/${section}` : '/data'),
  settings: (section?: string) => (section ? `/settings/${section}` : '/settings'),
};
