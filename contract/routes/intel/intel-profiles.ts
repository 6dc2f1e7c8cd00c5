import { z } from 'zod';
import { nothing, pageNumber, pageOf, pageSize, paging } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { INDICATOR_TYPES, PROFILE_TYPES } from '#contract/terms/intel.ts';
import {
  coverage,
  indicatorFilters,
  indicatorRow,
  indicatorText,
  profileLink,
  tlp,
} from './intel-fields.ts';

const byId = z.object({ id: z.string() });

const profile = profileLink.extend({
  link: z.string(),
  osintIndicatorsCount: z.int(),
  providerIndicatorsCount: z.int(),
  riskIqIndicatorsCount: z.int().describe('The same number, under the name that clients read'),
  indicators: z.string().describe('The address of its indicators'),
  aliases: z.array(z.string()),
  tags: z.array(z.object({ label: z.string(), countryCode: z.string().nullable() })),
  articleCount: z.int(),
  sources: z.array(z.string()),
});
export type Profile = z.output<typeof profile>;

const profileDetail = profile.extend({
  description: z.string().describe('Markdown'),
  references: z.array(z.string()),
  related: z.array(profileLink.extend({ relation: z.string() })),
});
export type ProfileDetail = z.output<typeof profileDetail>;

const profileList = z.object({ totalCount: z.int(), results: z.array(profile) });

const specFilters = z.object({
  types: z.array(z.string().toLowerCase()).optional(),
  sources: z
    .array(z.string().toLowerCase())
    .optional()
    .describe('`osint`, or `provider` (also written `riskiq`) for all the rest'),
  categories: z.array(z.string().toLowerCase()).optional().describe('`network` or `host`'),
});
export type SpecFilters = z.output<typeof specFilters>;

const tally = z.array(z.object({ name: z.string(), count: z.int() }));

export const profileRoutes = defineRoutes({
  'GET /pt/v2/intel-profiles': {
    summary: 'Actors, tools and backdoors',
    access: 'viewer',
    input: z.object({
      query: z.string().trim().optional().describe('Part of a name or an alias'),
      type: z.string().toLowerCase().pipe(z.enum(PROFILE_TYPES)).optional(),
      ...paging(['articleCount', 'title', 'type']),
      size: pageSize.optional().describe('Without it, every profile is returned'),
    }),
    output: profileList,
  },
  'GET /pt/v2/intel-profiles/indicator': {
    summary: 'The profiles that have an indicator',
    access: 'viewer',
    lookup: 'query',
    input: specFilters.extend({ query: indicatorText }),
    output: profileList,
  },
  'GET /pt/v2/intel-profiles/:id': {
    summary: 'One profile',
    description:
      'The id is the name in lower case with hyphens. A name that any source gave it works too, ' +
      'as does an alias that no other profile has.',
    access: 'viewer',
    input: byId,
    output: profileDetail,
  },
  'GET /pt/v2/intel-profiles/:id/indicators': {
    summary: 'A profile’s indicators, without those revoked or expired',
    description: '`category` is `host` for file hashes and PDB paths, and otherwise `network`.',
    access: 'viewer',
    input: specFilters.extend({
      ...byId.shape,
      query: z.string().trim().optional().describe('Part of a value'),
      page: pageNumber,
      size: pageSize.default(25),
    }),
    output: z.object({
      totalCount: z.int(),
      types: z.array(z.string()),
      results: z.array(
        z.object({
          id: z.string(),
          profileId: z.string(),
          type: z.enum(INDICATOR_TYPES),
          value: z.string(),
          category: z.enum(['network', 'host']),
          firstSeen: z.string().describe('Its own date, or else its article’s'),
          lastSeen: z.string(),
          osint: z.boolean(),
          osintUrl: z.string().nullable(),
          articleGuids: z.array(z.string()).nullable(),
          tlp,
        }),
      ),
    }),
  },
  'GET /api/v1/profiles/seen': {
    summary: 'How many indicators of each profile own sensors have seen, by id',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.record(z.string(), z.int()) }),
  },
  'GET /api/v1/profiles/:id/coverage': {
    summary: 'How many of a profile’s indicators were seen here, and what could be checked',
    access: 'viewer',
    input: byId,
    output: coverage,
  },
  'GET /api/v1/profiles/:id/breakdown': {
    summary: 'A profile’s indicators counted by type, by source and by month',
    access: 'viewer',
    input: byId,
    output: z.object({ types: tally, sources: tally, months: tally }),
  },
  'GET /api/v1/profiles/:id/indicators': {
    summary: 'A profile’s indicators, those seen here first',
    access: 'viewer',
    input: byId.extend({
      ...indicatorFilters,
      ...paging(['seen', 'value', 'type', 'firstSeen', 'lastSeen']),
    }),
    output: pageOf(indicatorRow),
  },
});
