import { z } from 'zod';
import { day, isoTime } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { priority } from './attack-surface.ts';
import { fix } from './findings.ts';
import { byPriority, vendor } from './surfaces.ts';

const results = z.object({
  made: z.int().describe('Fixes made in the month'),
  onTime: z.int().describe('Those of them that were made by their due date'),
  medianDays: z.number().nullable().describe('From the scan that showed the flaw to its fix'),
  open: z.int().describe('At the end of the period'),
  overdue: z.int(),
});

const report = results.extend({
  month: z.string(),
  end: isoTime.describe('The end of the month, or now'),
  isCurrent: z.boolean(),
  firstMonth: z.string().nullable().describe('The first of which anything is known'),
  conclusion: z.string(),
  openAtStart: z.int().nullable().describe('Null if nothing was known by then'),
  openHigh: z.int(),
  opened: z.int(),
  setAside: z.int().describe('Dismissed or accepted in the month'),
  reached: z.int().describe('Open fixes on a service that a listed address has reached'),
  monthBefore: results.pick({ made: true, onTime: true, medianDays: true }),
  trend: z.array(byPriority.extend({ day })).describe('Open fixes at the end of each known day'),
  owners: z.array(results.extend({ owner: z.string().nullable() })).describe('Most overdue first'),
  fixed: z
    .array(
      z.object({
        fix: z.string(),
        priority,
        count: z.int(),
        assets: z.array(z.string()).describe('The first few'),
      }),
    )
    .describe('The fixes made, by task, most urgent first. At most 100 tasks'),
  next: z.array(
    fix
      .pick({ fix: true, asset: true, priority: true, owner: true, dueAt: true })
      .extend(fix.pick({ upgradeTo: true, upgradePast: true, reach: true }).shape)
      .extend({
        fixedAt: isoTime.nullable().describe('If it was made after the month, and has held'),
      }),
  ),
  coverage: z.object({ checked: z.int(), stale: z.int(), total: z.int() }),
  notChecked: z.object({
    assets: z.array(z.string()).describe('The first few that no scan had reached'),
    insights: z.array(z.string()).describe('Those that have had no data'),
  }),
});
export type BoardReport = z.output<typeof report>;

export const reportRoutes = defineRoutes({
  'GET /api/v1/attack-surface/report': {
    summary: 'A month’s results, counted in fixes',
    access: 'viewer',
    input: z.object({
      vendor,
      month: z
        .string()
        .regex(/^(?:19[7-9]\d|2\d{3})-(?:0[1-9]|1[0-2])$/, 'must be a month, such as 2026-11')
        .optional()
        .describe('YYYY-MM, UTC. This month unless given'),
    }),
    output: report,
  },
});
