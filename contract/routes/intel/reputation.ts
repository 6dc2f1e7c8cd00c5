import { z } from 'zod';
import { anyValue, bulk, isoTime, pageOf, paging } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { verdict } from '#contract/routes/lookup/dns.ts';
import {
  DATE_PRECISIONS,
  INDICATOR_STATUSES,
  INDICATOR_TYPES,
  MENTION_WAYS,
  REPUTATION_CLASSES,
} from '#contract/terms/intel.ts';
import { articleLink, discount, profileLink, roleFields, tlp } from './intel-fields.ts';

const oneValue = z.object({ query: anyValue });
const manyValues = z.object({ query: bulk(z.string().trim()) });
const succeeded = { success: z.literal(true) };
const partial = z
  .boolean()
  .describe('Some URLs on the host, or the rest of a report of over 500 values, are left out');

const rule = z.object({
  name: z.string(),
  description: z.string().describe('The evidence'),
  severity: z.int().describe('From 1 to 5'),
  link: z.string().nullable(),
  points: z.int().describe('What it adds to the score'),
  source: z.string().nullable(),
  date: isoTime.nullable(),
  datePrecision: z.enum(DATE_PRECISIONS),
  tlp,
});
export type ReputationRule = z.output<typeof rule>;

const reputation = z.object({
  verdict,
  sentence: z.string().describe('The verdict in one sentence, with its date and source'),
  score: z.int().describe('The sum of the rules’ points, kept between 0 and 100'),
  classification: z.enum(REPUTATION_CLASSES),
  rules: z.array(rule),
  checked: z.array(z.string()).describe('The sources of intelligence that were searched'),
});
export type Reputation = z.output<typeof reputation>;

const malware = z.object({
  collectionDate: z.string().describe('YYYY-MM-DD HH:MM:SS; the date alone under /v2'),
  sample: z.string(),
  source: z.string(),
  sourceUrl: z.string(),
  relation: z.enum(['itself', 'served', 'same report']),
  note: z.string(),
  article: articleLink,
  tlp,
});
export type MalwareItem = z.output<typeof malware>;

const osintFields = {
  derived: z.boolean().describe('Matched through a parent domain or an address'),
  source: z.string(),
  tags: z.array(z.string()),
};
const osint = z.object({ ...osintFields, inReport: z.array(z.string()), sourceUrl: z.string() });
export type OsintItem = z.output<typeof osint>;

const bulkOsint = z.object({
  ...osintFields,
  in_report: z.array(z.string()),
  source_url: z.string(),
});

const mention = z.object({
  id: z.int(),
  article: articleLink,
  publisher: z.string().nullable(),
  source: z.string(),
  date: isoTime.nullable(),
  datePrecision: z.enum(DATE_PRECISIONS),
  type: z.enum(INDICATOR_TYPES),
  value: z.string(),
  how: z.enum(MENTION_WAYS),
  ...roleFields,
  note: z.string(),
  status: z.enum(INDICATOR_STATUSES),
  discount,
  tlp,
  profiles: z.array(profileLink),
});
export type MentionRow = z.output<typeof mention>;

export const reputationRoutes = defineRoutes({
  'GET /pt/v2/reputation': {
    summary: 'A score from 0 to 100, with the rules that make it up',
    description:
      'A rule’s `severity` is 1, and one more from each of 10, 20, 50 and 75 points. A mention ' +
      'that does not count stays in `rules` with no points.',
    access: 'viewer',
    lookup: 'query',
    input: oneValue,
    output: reputation,
  },
  'POST /api/v1/reputation': {
    summary: 'The reputation of many values, keyed by their normal form',
    access: 'viewer',
    lookup: 'queries',
    input: z.object({ queries: bulk(anyValue) }),
    output: z.object({ results: z.record(z.string(), reputation) }),
  },
  'GET /api/v1/mentions': {
    summary: 'Where intelligence names a value, a parent domain, an address or a URL of it',
    access: 'viewer',
    lookup: 'query',
    input: oneValue.extend(paging(['how', 'date'], { order: 'asc' })),
    output: pageOf(mention).extend({ partial, checked: z.array(z.string()) }),
  },
  'GET /pt/v2/enrichment/malware': {
    summary: 'Malware samples that intelligence ties to a value',
    description:
      'These are samples that URLhaus saw a host serve, the hashes in a report of up to 500 ' +
      'indicators that names the value, or the hash itself. `relation` says which.',
    access: 'viewer',
    lookup: 'query',
    input: oneValue,
    output: z.object({ ...succeeded, partial, results: z.array(malware) }),
  },
  'GET /pt/v2/enrichment/osint': {
    summary: 'Public reports and feeds that name a value',
    description:
      'Your team’s articles, sources of kind provider, and anything marked amber or red are not ' +
      'public. `inReport` has the values that matched, then the rest of an article of up to 500 ' +
      'indicators.',
    access: 'viewer',
    lookup: 'query',
    input: oneValue,
    output: z.object({ ...succeeded, partial, results: z.array(osint) }),
  },
  'GET /pt/v2/enrichment/bulk/malware': {
    summary: 'Malware samples for many values, keyed as they were sent',
    access: 'viewer',
    lookup: 'query',
    input: manyValues,
    output: z.object({
      ...succeeded,
      results: z.record(
        z.string(),
        z.object({ hasMalware: z.boolean(), partial, results: z.array(malware) }),
      ),
    }),
  },
  'GET /pt/v2/enrichment/bulk/osint': {
    summary: 'Public reports and feeds for many values, keyed as they were sent',
    access: 'viewer',
    lookup: 'query',
    input: manyValues,
    output: z.object({
      ...succeeded,
      results: z.record(
        z.string(),
        z.object({ hasOsint: z.boolean(), partial, results: z.array(bulkOsint) }),
      ),
    }),
  },
});
