import { z } from 'zod';
import { isoTime, pageOf, paging } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { allNames, articleLink, sighted } from './intel-fields.ts';

const LONGEST_PERIOD_DAYS = 36_500;

const days = z
  .int()
  .min(0)
  .max(LONGEST_PERIOD_DAYS)
  .describe('Days until it has faded; 0 is never');
const allPeriods = z.strictObject({ address: days, domain: days, url: days, hash: days });
const periods = allPeriods.partial();

const ageingSettings = z.object({
  periods: allPeriods,
  sources: z
    .array(z.object({ id: z.int(), name: z.string(), periods }))
    .describe('The sources of intelligence, each with the periods that are set for it alone'),
});
export type AgeingSettings = z.output<typeof ageingSettings>;

const reviewRow = z.object({
  value: z.string(),
  why: z.string().describe('Why it is not counted'),
  note: z.string(),
  articles: z.array(articleLink),
  reportedAt: isoTime,
  match: sighted.nullable(),
});
export type ReviewRow = z.output<typeof reviewRow>;

export const standingRoutes = defineRoutes({
  'GET /api/v1/intel/ageing': {
    summary: 'The periods in which indicators fade',
    access: 'viewer',
    input: z.object({}),
    output: ageingSettings,
  },
  'PUT /api/v1/intel/ageing': {
    summary: 'Replace the periods of all sources, or of one. What is left out takes its default',
    access: 'admin',
    input: z.object({ source: z.int().optional().describe('The id of a source'), periods }),
    output: ageingSettings,
  },
  'GET /api/v1/intel/review': {
    summary:
      'Reported subdomains of popular sites and little-known resolvers, which count only once an analyst classifies them',
    access: 'viewer',
    input: z.object({ ...paging(['reportedAt', 'value']), allNames }),
    output: pageOf(reviewRow),
  },
});
