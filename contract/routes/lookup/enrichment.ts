import { z } from 'zod';
import { anyValue, liveWait, tagMeta, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { verdictFields } from './dns.ts';

export const enrichmentRecord = z.object({
  queryValue: z.string(),
  queryType: z.string(),
  primaryDomain: z.string().nullable(),
  tld: z.string().nullable().describe('The public suffix, with a leading dot'),
  sinkhole: z.boolean(),
  everCompromised: z.boolean(),
  dynamicDns: z.boolean(),
  ...verdictFields,
  tag_meta: tagMeta,
  system_tags: z.array(z.string()),
  global_tags: z.array(z.string()),
  network: z.string().nullable().optional(),
  autonomousSystemNumber: z.int().nullable().optional(),
  autonomousSystemName: z.string().nullable().optional(),
  country: z.string().nullable().optional(),
  latitude: z.null().optional(),
  longitude: z.null().optional(),
});
export type EnrichmentRecord = z.output<typeof enrichmentRecord>;

const labels = z.array(z.string()).describe('What stands before the queried name, such as www');

export const enrichmentRoutes = defineRoutes({
  'GET /pt/v2/enrichment': {
    summary: 'The classification, flags and tags of a value',
    description:
      '`latitude` and `longitude` are always null. A block has a network only if one holds all ' +
      'of it. A name has the system tag `registered` if its domain’s registration is stored, or ' +
      '`not_registered` after a later no-match reply.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: anyValue,
      subdomains: z.boolean().default(true).describe('False leaves the list empty, to save time'),
    }),
    output: enrichmentRecord.extend({ subdomains: labels }),
  },
  'GET /pt/v2/enrichment/subdomains': {
    summary: 'Every name seen beneath a name',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: valueOf('domain'), ...liveWait }),
    output: z.object({
      success: z.literal(true),
      primaryDomain: z.string(),
      subdomains: labels,
      queryValue: z.string(),
    }),
  },
});
