import type { hostRoutes } from '#contract/routes/lookup/hosts.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Handlers, Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { readComponent } from '#server/records/components.ts';
import type { Listing } from '#server/store/sightings/model.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import {
  attributesOf,
  pairsOf,
  selectionOf,
  type Sought,
  withComponent,
  withCookie,
  withCookieDomain,
  withTracker,
} from './selections.ts';
import {
  type Serialiser,
  toComponent,
  toCookie,
  toCookieOfHost,
  toPair,
  toTracker,
} from './serialise.ts';

const SORTS = {
  firstSeen: 'firstSeen',
  lastSeen: 'lastSeen',
  hostname: 'subject',
  parent: 'subject',
  child: 'value',
  label: 'value',
  attributeValue: 'value',
  cookieName: 'value',
  attributeType: 'attribute',
  cookieDomain: 'attribute',
  cause: 'attribute',
} as const;

const HOLDERS = { hosts: 'domain', addresses: 'ip' } as const;

interface ListCall<Input = unknown> {
  services: Services;
  caller: Caller;
  input: Input & Omit<Listing, 'sort'> & { sort: keyof typeof SORTS; filter?: string };
}

interface List<Row> {
  success: true;
  totalRecords: number;
  results: Row[];
  facets: never[];
}

async function list<Row>(
  { services, caller, input }: ListCall,
  sought: Sought,
  serialise: Serialiser<Row>,
): Promise<List<Row>> {
  const sources = await visibleSources(services.workspace, caller.tenantId);
  const { start, end, page, size, sort, order, filter } = input;
  const { total, records } = await services.sightings.list(
    await selectionOf(services.sightings, sources.ids, sought),
    { start, end, page, size, order, sort: SORTS[sort], contains: filter },
  );
  const results = records.map((record) => serialise(record, sources));
  return { success: true, totalRecords: total, results, facets: [] };
}

type ComponentCall = ListCall<Parsed<'GET /pt/v2/components/:value/hosts'>>;

async function soughtComponent({ services, caller, input }: ComponentCall): Promise<Sought> {
  const sought = withComponent(input.value, input.version);
  const category = input.category?.toLowerCase();
  if (!category) return sought;
  const { ids: sources } = await visibleSources(services.workspace, caller.tenantId);
  const all = await services.sightings.distinct(
    { ...sought, sources },
    'value',
    Number.MAX_SAFE_INTEGER,
  );
  const keys = all.filter((key) => readComponent(key).category.toLowerCase() === category);
  return { ...sought, keys };
}

const byComponent = (holders: keyof typeof HOLDERS) => async (call: ComponentCall) =>
  list(call, { ...(await soughtComponent(call)), subjects: HOLDERS[holders] }, toComponent);

/** The handler of a route that lists the hosts, or the addresses, that have a value. */
function byValue<Row>(
  holders: keyof typeof HOLDERS,
  seek: (value: string, type?: string) => Sought,
  serialise: Serialiser<Row>,
): (call: ListCall<{ value: string; type?: string }>) => Promise<List<Row>> {
  return (call) => {
    const sought = seek(call.input.value, call.input.type);
    return list(call, { ...sought, subjects: HOLDERS[holders] }, serialise);
  };
}

export const attributeHandlers: Handlers<typeof hostRoutes> = {
  'GET /pt/v2/host-attributes/components': (call) =>
    list(call, attributesOf('component', call.input.query), toComponent),
  'GET /pt/v2/host-attributes/trackers': (call) =>
    list(call, attributesOf('tracker', call.input.query), toTracker),
  'GET /pt/v2/host-attributes/cookies'(call) {
    // Both kinds hold the same cookies. The store totals by attribute, and a shared address has
    // far fewer cookie names than domains; but only the other kind sorts and filters by name.
    const { query, filter, sort } = call.input;
    const kind = filter || sort.startsWith('cookie') ? 'cookie' : 'cookie-domain';
    return list(call, attributesOf(kind, query), toCookieOfHost);
  },
  'GET /pt/v2/host-attributes/pairs': (call) =>
    list(call, pairsOf(call.input.query, call.input.direction), toPair),

  'GET /pt/v2/components/:value/hosts': byComponent('hosts'),
  'GET /pt/v2/components/:value/addresses': byComponent('addresses'),
  'GET /pt/v2/cookies/name/:value/hosts': byValue('hosts', withCookie, toCookie),
  'GET /pt/v2/cookies/name/:value/addresses': byValue('addresses', withCookie, toCookie),
  'GET /pt/v2/cookies/domain/:value/hosts': byValue('hosts', withCookieDomain, toCookie),
  'GET /pt/v2/cookies/domain/:value/addresses': byValue('addresses', withCookieDomain, toCookie),
  'GET /pt/v2/trackers/:value/hosts': byValue('hosts', withTracker, toTracker),
  'GET /pt/v2/trackers/:value/addresses': byValue('addresses', withTracker, toTracker),

  'GET /pt/v2/trackers/search'(call) {
    const { query, type, searchType } = call.input;
    const subjects = searchType && HOLDERS[searchType];
    return list(call, { ...withTracker(query, type), subjects }, toTracker);
  },
};
