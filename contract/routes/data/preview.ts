import { z } from 'zod';
import { isoTime } from '#contract/fields.ts';
import { CONTEXT_REASONS, INDICATOR_TYPES, VALUE_ROLES } from '#contract/terms/intel.ts';

const previewedValue = z.object({
  type: z.enum(INDICATOR_TYPES),
  value: z.string(),
  article: z.object({ guid: z.string(), title: z.string() }),
  role: z.enum(VALUE_ROLES),
  reason: z.enum(CONTEXT_REASONS).nullable().describe('Why it is context'),
  discount: z.string().nullable().describe('Why an indicator would not count, in words'),
  heading: z.string().nullable(),
  note: z.string(),
  seen: z
    .object({ machines: z.int(), lastSeen: isoTime, daily: z.boolean() })
    .nullable()
    .describe('What your own sensors hold of an indicator'),
});
export type PreviewedValue = z.output<typeof previewedValue>;

export const intelligencePreview = z.object({
  accused: z.int().describe('Indicators that would count'),
  discounted: z
    .int()
    .describe('Indicators that would not, such as popular sites and old addresses'),
  context: z.int(),
  sensors: z.array(z.string()).describe('Those whose history was searched'),
  unchecked: z.int().describe('Indicators of a kind that this search cannot find'),
  seen: z.int().describe('Indicators that are in your own history'),
  machines: z.int().describe('Those that reached any of them'),
  summary: z.string().describe('What it would match, as a sentence'),
  values: z.array(previewedValue).describe('Those that were seen come first, then the accused'),
  partial: z.boolean().describe('There are more values than are listed'),
});
export type IntelligencePreview = z.output<typeof intelligencePreview>;

export const importEffect = z.object({
  change: z.enum(['added', 'closed', 'raised']),
  what: z.enum(['article', 'asset', 'finding', 'match', 'alert']),
  total: z.int(),
  items: z.array(z.object({ label: z.string(), link: z.string() })).describe('The first twenty'),
});
export type ImportEffect = z.output<typeof importEffect>;
