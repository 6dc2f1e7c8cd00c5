import { z } from 'zod';
import { anyValue, bulk, isoTime, nameOrAddress } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { EVIDENCE } from '#contract/terms/evidence.ts';
import { MAX_PIVOTS, MOST_SHARERS, PIVOT_KINDS } from '#contract/terms/pivots.ts';
import { VALUE_TYPES } from '#contract/values/values.ts';
import { verdict, verdictFields } from './dns.ts';
import { enrichmentRecord } from './enrichment.ts';
import { addressNetwork } from './networks.ts';

const pivot = z.object({
  kind: z.enum(PIVOT_KINDS),
  value: z.string().max(4096),
  attribute: z.string().max(256).optional(),
  except: z.string().max(4096).optional().describe('An entity to leave out of the count'),
});

const sharing = z.object({
  count: z.int(),
  of: z.enum(['name', 'address', 'certificate', 'registration']).describe('What was counted'),
  capped: z.boolean().describe(`More than ${MOST_SHARERS} share it`),
  warning: z
    .string()
    .optional()
    .describe('A warning list that holds it, so sharing it means little'),
});
export type Sharing = z.output<typeof sharing>;

export const SUMMARY_COUNTS = [
  'resolutions',
  'certificates',
  'hashes',
  'projects',
  'articles',
  'trackers',
  'components',
  'host_pairs',
  'cookies',
  'services',
  'reverse_dns',
] as const;
export type SummaryCounts = Partial<Record<(typeof SUMMARY_COUNTS)[number], number>>;

const seenFields = z.object({
  seen: z
    .enum(['seen', 'not_seen', 'not_checked'])
    .describe('`not_checked` if own logs could not have shown it'),
  note: z
    .string()
    .nullable()
    .describe('What to switch on, or the part of the logs that could have shown it'),
  firstSeen: isoTime.nullable(),
  lastSeen: isoTime.nullable(),
  seenIn: z.array(z.enum(EVIDENCE)),
});
export type SeenFields = z.output<typeof seenFields>;

const knownValue = z.object({
  value: z.string(),
  type: z.enum(VALUE_TYPES),
  ...seenFields.shape,
  resolutions: z.int().describe('The A and AAAA records of its host, or those that point at it'),
  address: z.string().nullable().describe('The address itself, or the one a name had last'),
  network: addressNetwork.nullable(),
  systemTags: z.array(z.string()),
  verdict,
  score: z.int().describe('Its reputation, from 0 to 100'),
  ...verdictFields,
});
export type KnownValue = z.output<typeof knownValue>;

const textOrUnknown = z.string().describe('n/a if unknown');

export const pivotRoutes = defineRoutes({
  'POST /api/v1/pivots/counts': {
    summary: 'How many entities in the stored data share each of these values',
    access: 'viewer',
    lookup: 'pivots',
    input: z.object({ pivots: z.array(pivot).max(MAX_PIVOTS) }),
    output: z.object({ results: z.array(sharing).describe('In the order asked') }),
  },
  'GET /pt/v2/cards/summary': {
    summary: 'How much is known of a name or an address, with a link to each part',
    description:
      'A name gets the network of its latest address. `organization` is the registrant’s, and ' +
      '`hosting_provider` is the name of the AS.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: nameOrAddress }),
    output: z.object({
      type: z.enum(['Domain', 'IP Address']),
      name: z.string(),
      link: z.string(),
      netblock: textOrUnknown,
      os: textOrUnknown,
      organization: textOrUnknown,
      asn: textOrUnknown,
      hosting_provider: textOrUnknown,
      partial: z.boolean().describe('A count stopped at a bound, so there is more than it says'),
      data_summary: z.partialRecord(
        z.enum(SUMMARY_COUNTS),
        z.object({ count: z.int(), link: z.string() }),
      ),
    }),
  },
  'GET /pt/v2/enrichment/bulk': {
    summary: 'The classification, flags and tags of many values',
    description: 'Results are keyed by each value’s normal spelling.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: bulk(anyValue) }),
    output: z.object({ results: z.record(z.string(), enrichmentRecord) }),
  },
  'GET /api/v1/seen': {
    summary: 'Whether a value was seen in any stored data, when, and in what',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: anyValue }),
    output: seenFields,
  },
  'POST /api/v1/lookups': {
    summary: 'What is stored about each of many values',
    access: 'viewer',
    lookup: 'values',
    input: z.object({ values: bulk(anyValue) }),
    output: z.object({ results: z.array(knownValue).describe('In the order asked') }),
  },
});
