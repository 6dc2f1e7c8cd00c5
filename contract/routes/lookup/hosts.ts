import { z } from 'zod';
import { day, liveWait, paging, plainTime, timeRange, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';

/** Existing clients count on pages of this size. */
const PAGE = { size: 2000 };

export const hostQuery = valueOf('domain', 'ip', 'cidr', 'url').describe(
  'A name, with those beneath it; an address; or a block. A URL stands for its host.',
);

export function listOf<Row extends z.ZodType>(row: Row) {
  return z.object({ totalRecords: z.int(), success: z.literal(true), results: z.array(row) });
}

const seen = { firstSeen: plainTime, lastSeen: plainTime, source: z.array(z.string()) };
const holder = { hostname: z.string().optional(), address: z.string().optional() };

const component = z.object({
  ...holder,
  ...seen,
  label: z.string(),
  category: z.string(),
  version: z.string().nullable(),
  port: z.int().nullable(),
});
export type ComponentRecord = z.output<typeof component>;

const tracker = z.object({
  ...holder,
  ...seen,
  attributeType: z.string(),
  attributeValue: z.string(),
});
export type TrackerRecord = z.output<typeof tracker>;

const cookie = z.object({
  ...seen,
  hostname: z.string().describe('The name or the address that set it'),
  address: z.string().optional(),
  cookieName: z.string(),
  cookieDomain: z.string(),
});
export type CookieRecord = z.output<typeof cookie>;

const pair = z.object({ ...seen, cause: z.string(), parent: z.string(), child: z.string() });
export type PairRecord = z.output<typeof pair>;

function attributesOfHost<Row extends z.ZodType, const Sort extends string>(
  summary: string,
  row: Row,
  sorts: readonly Sort[],
) {
  return {
    summary,
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: hostQuery,
      ...liveWait,
      ...timeRange,
      ...paging<'lastSeen' | 'firstSeen' | Sort>(['lastSeen', 'firstSeen', ...sorts], PAGE),
    }),
    output: listOf(row).extend({ facets: z.array(z.never()) }),
  } as const;
}

const sought = z.string().trim().min(1).max(2048);
const searchFields = { ...timeRange, ...paging(['lastSeen', 'firstSeen', 'hostname'], PAGE) };
const trackerType = z.string().optional().describe('Such as GoogleAnalyticsTrackingId');

function search<Fields extends z.ZodRawShape, Row extends z.ZodType>(
  summary: string,
  fields: Fields,
  row: Row,
) {
  const input = z.object({ value: sought, ...fields, ...searchFields });
  return { summary, access: 'viewer', lookup: 'value', input, output: listOf(row) } as const;
}

const byComponent = (holders: string) =>
  search(
    `The ${holders} that run a product`,
    { version: z.string().optional(), category: z.string().optional() },
    component,
  );
const byTracker = (holders: string) =>
  search(
    `The ${holders} that carry a tracker`,
    { type: trackerType },
    tracker.extend({ entity: z.string() }),
  );
const byCookie = (holders: string, part: string) =>
  search(`The ${holders} that set a cookie of this ${part}`, {}, cookie);

const pairsOfHost = attributesOfHost('The hosts that a host leads to, or is reached from', pair, [
  'cause',
  'parent',
  'child',
]);

export const hostRoutes = defineRoutes({
  'GET /pt/v2/host-attributes/components': attributesOfHost('The software of a host', component, [
    'label',
    'hostname',
  ]),
  'GET /pt/v2/host-attributes/trackers': attributesOfHost('The trackers of a host', tracker, [
    'attributeType',
    'attributeValue',
    'hostname',
  ]),
  'GET /pt/v2/host-attributes/cookies': attributesOfHost(
    'The cookies that a host sets',
    cookie.extend({ firstSeen: day, lastSeen: day }),
    ['cookieName', 'cookieDomain', 'hostname'],
  ),
  'GET /pt/v2/host-attributes/pairs': {
    ...pairsOfHost,
    input: pairsOfHost.input.extend({ direction: z.enum(['children', 'parents']) }),
  },
  'GET /pt/v2/components/:value/hosts': byComponent('hosts'),
  'GET /pt/v2/components/:value/addresses': byComponent('addresses'),
  'GET /pt/v2/cookies/name/:value/hosts': byCookie('hosts', 'name'),
  'GET /pt/v2/cookies/name/:value/addresses': byCookie('addresses', 'name'),
  'GET /pt/v2/cookies/domain/:value/hosts': byCookie('hosts', 'domain'),
  'GET /pt/v2/cookies/domain/:value/addresses': byCookie('addresses', 'domain'),
  'GET /pt/v2/trackers/:value/hosts': byTracker('hosts'),
  'GET /pt/v2/trackers/:value/addresses': byTracker('addresses'),
  'GET /pt/v2/trackers/search': {
    summary: 'The hosts and addresses that carry a tracker',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: sought,
      type: trackerType,
      searchType: z.enum(['hosts', 'addresses']).optional().describe('Without it, both'),
      ...searchFields,
    }),
    output: listOf(tracker.extend({ entity: z.string() })),
  },
});
