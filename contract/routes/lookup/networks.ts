import { z } from 'zod';
import { pageOf, paging, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';

/** Where an address is routed today, by the IP-to-AS table. */
export const addressNetwork = z.object({
  cidr: z.string(),
  asn: z.int(),
  name: z.string().nullable(),
  country: z.string().nullable(),
});
export type AddressNetwork = z.output<typeof addressNetwork>;

const announcedRange = z.object({
  first: z.string(),
  last: z.string(),
  blocks: z.array(z.string()).describe('The same range, as CIDR blocks'),
  country: z.string().nullable(),
  names: z.int().describe('Names seen to point into it, counted up to 500'),
  capped: z.boolean().describe('There are more names than were counted'),
});
export type AnnouncedRange = z.output<typeof announcedRange>;

export const networkRoutes = defineRoutes({
  'GET /api/v1/networks': {
    summary: 'The address ranges that an autonomous system announces',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: valueOf('asn'), ...paging(['first', 'country'], { order: 'asc' }) }),
    output: pageOf(announcedRange).extend({ name: z.string().nullable() }),
  },
});
