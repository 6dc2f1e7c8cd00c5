import { z } from 'zod';
import { isoTime, pageOf, paging, timeRange, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { EVENT_WAYS } from '#contract/terms/events.ts';
import { sensorsChecked } from './intel-fields.ts';

const text = z.string().nullable();
const count = z.int().nullable();

export const event = z.object({
  time: isoTime,
  machine: z.string(),
  way: z.enum(EVENT_WAYS),
  inbound: z.boolean().describe('The other end opened the connection'),
  name: text.describe('The name that the machine asked for'),
  address: text.describe('The one of `addresses` that `query` names, or else the first'),
  addresses: z.array(z.string()).describe('The other end, or all that a DNS answer gave'),
  port: count.describe('The server’s port'),
  url: text.describe('Without user, password and query'),
  hasQuery: z.boolean().describe('The URL had a query, of which only a hash is kept'),
  bytes: count,
  bytesSent: count,
  bytesReceived: count,
  md5: text,
  sha1: text,
  sha256: text,
  certificate: text,
  ja3: text,
  ja3s: text,
  ja4: text,
  signature: text.describe('The rule that raised a sensor’s alert'),
  blocked: z.boolean(),
  source: z.string(),
});
export type EventRecord = z.output<typeof event>;

const gap = z.object({ source: z.string(), start: isoTime, end: isoTime });
export type EventGap = z.output<typeof gap>;

const { filter: _textFilter, ...byTime } = paging(['time']);

export const eventRoutes = defineRoutes({
  'GET /api/v1/events': {
    summary: 'What your machines did, event by event',
    description:
      '`query` is a name, an address, a block, a URL or a hash. A URL with no query finds that ' +
      'page with any query. The `way` `answer` is a DNS reply that the log gives on a line of ' +
      'its own. Through a proxy, `name` is the request’s target.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      machine: valueOf('ip', 'cidr').optional(),
      query: valueOf('domain', 'ip', 'cidr', 'url', 'hash').optional(),
      subdomains: z.boolean().default(true),
      way: z.enum(EVENT_WAYS).optional(),
      ...timeRange,
      ...byTime,
    }),
    output: pageOf(event).extend({
      checked: z.boolean().describe('False if no event in the window could have shown `query`'),
      gaps: z
        .array(gap)
        .describe(
          'Periods in the window, between a sensor’s first and last record, with no events',
        ),
      sensors: sensorsChecked,
    }),
  },
});
