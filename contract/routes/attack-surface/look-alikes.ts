import { z } from 'zod';
import { bulk, isoTime, nothing, pageOf, paging, success, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { HEALTH_STATES } from '#contract/terms/live.ts';
import {
  LOOK_ALIKE_REASONS,
  LOOK_ALIKE_SEARCHES,
  LOOK_ALIKE_SIGNS,
  LOOK_ALIKE_STATES,
  WATCH_ORIGINS,
} from '#contract/terms/look-alikes.ts';

const text = z.string().nullable();
const name = valueOf('domain');
const state = z.enum(LOOK_ALIKE_STATES);
const watchedValue = z.string().trim().min(1).max(300);

const sign = z.object({
  sign: z.enum(LOOK_ALIKE_SIGNS),
  at: isoTime.describe('When it was last seen; for a registration, its date'),
  values: z.array(z.string()).describe('The first few machines, addresses, hosts or the like'),
  total: z.int().describe('How many values there are in all'),
});
export type LookAlikeSignRecord = z.output<typeof sign>;

const lookAlike = z.object({
  name: z.string(),
  unicodeName: text.describe('For an international name'),
  resembles: z.string().describe('A watched domain or brand'),
  reasons: z.array(z.enum(LOOK_ALIKE_REASONS)),
  state,
  markedOn: text.describe('The name that gives it its state: itself, or a parent'),
  markedBy: text,
  score: z.number().describe('How close the resemblance is, from 0 to 100'),
  likely: z.boolean().describe('Close enough for an alert'),
  spans: z
    .array(z.array(z.int()))
    .describe('Start and end of each part that resembles the brand, in the Unicode form'),
  differing: z.array(z.int()).describe('Positions of the differing characters, in the same form'),
  danger: z.int().describe('From 0 to 100; 50 or more only if one of your machines reached it'),
  reached: z.boolean(),
  signs: z.array(sign).describe('What makes it dangerous, gravest first'),
  firstSeen: isoTime,
  lastSeen: isoTime,
  sources: z.array(z.string()),
});
export type LookAlikeRecord = z.output<typeof lookAlike>;

const watched = z.object({
  domain: z.string().describe('A domain, or a brand as one word'),
  origin: z.enum(WATCH_ORIGINS),
  watched: z.boolean().describe('False for a seed or a brand that was switched off'),
  lookAlikes: z.int(),
});
export type WatchedRecord = z.output<typeof watched>;

const search = z.object({
  search: z.enum(LOOK_ALIKE_SEARCHES),
  health: z.enum(HEALTH_STATES),
  message: text.describe('Why it does not run, or how it failed'),
  waiting: z.int().describe('Questions that are due'),
  lastAt: isoTime.nullable().describe('Its last answer'),
});
export type LookAlikeSearchRecord = z.output<typeof search>;

export const lookAlikeRoutes = defineRoutes({
  'GET /api/v1/look-alikes': {
    summary: 'Names that resemble a watched domain or brand, most dangerous first',
    access: 'viewer',
    input: z.object({
      ...paging(['danger', 'name', 'score', 'firstSeen', 'lastSeen']),
      name: name.optional().describe('Only this one'),
      state: state.optional(),
      resembles: watchedValue.optional(),
      sign: z.enum(LOOK_ALIKE_SIGNS).optional(),
    }),
    output: pageOf(lookAlike).extend({
      pending: z.boolean().describe('Names are still being scored, so rows may be missing'),
      counts: z.record(state, z.int()).describe('By state, before any filter'),
      watching: z.int().describe('How many domains and brands are watched'),
      reachChecked: z.boolean().describe('Your logs could show that a machine reached a name'),
    }),
  },
  'POST /api/v1/look-alikes/marks': {
    summary: 'Mark look-alikes as ours, harmless or hostile; `new` takes a mark back',
    access: 'analyst',
    input: z.object({ names: bulk(name), state }),
    output: z.object({ marked: z.int() }),
  },
  'GET /api/v1/look-alikes/report': {
    summary: 'An abuse report on a look-alike, with the registrar’s contact',
    access: 'viewer',
    input: z.object({ name }),
    output: z.object({
      registrar: text,
      email: text,
      telephone: text,
      text: z.string().describe('Defanged, and with nothing about your own machines'),
    }),
  },
  'GET /api/v1/look-alikes/watched': {
    summary: 'The watched domains and brands, and how each search for look-alikes stands',
    access: 'viewer',
    input: nothing,
    output: pageOf(watched).extend({ searches: z.array(search) }),
  },
  'POST /api/v1/look-alikes/watched': {
    summary: 'Watch a domain; a host stands for its registered domain',
    access: 'analyst',
    input: z.object({ domain: watchedValue }),
    output: watched,
  },
  'DELETE /api/v1/look-alikes/watched': {
    summary: 'Stop watching a domain, a seed or a brand',
    access: 'analyst',
    input: z.object({ domain: watchedValue }),
    output: success,
  },
});
