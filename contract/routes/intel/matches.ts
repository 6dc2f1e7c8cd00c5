import { z } from 'zod';
import { bulk, isoTime, nothing, pageOf, paging, timeRange, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { MATCH_STATES, MATCH_WAYS, SIGHTING_WAYS } from '#contract/terms/intel.ts';
import { event } from './events.ts';
import { allNames, articleLink, sensorsChecked, sighted, tlp } from './intel-fields.ts';

const match = sighted.extend({
  how: z.array(z.enum(MATCH_WAYS)),
  seenAs: z.array(z.string()).describe('The first ten values that were seen'),
  seenIn: z.array(z.enum(SIGHTING_WAYS)),
  reasons: z.array(z.string()).describe('Why it ranks low'),
  context: z.array(z.string()).describe('What does not change its rank'),
  articles: z.array(articleLink),
  tlp,
  foundAt: isoTime,
  decidedBy: z.string().nullable(),
  decidedAt: isoTime.nullable(),
});
export type Match = z.output<typeof match>;

const storyMachine = z.object({
  address: z.string(),
  name: z.string().nullable().describe('Its label or host name at that time'),
  firstSeen: isoTime,
  lastSeen: isoTime,
  way: z.enum(SIGHTING_WAYS),
  events: z
    .array(
      event.extend({
        repeats: z.int(),
        isMatch: z.boolean(),
        verdict: z.enum([...CLASSIFICATIONS, '']),
      }),
    )
    .describe('From five minutes before its first contact to five after, with repeats folded'),
  omitted: z.int().describe('How many further rows that period has'),
});
export type StoryMachine = z.output<typeof storyMachine>;

const sharedHost = z.object({
  host: z.string(),
  machines: z.array(z.string()).describe('Those of the match that contacted it'),
  otherMachines: z.array(z.string()).describe('All others that ever did'),
  firstSeen: isoTime,
});
export type SharedHost = z.output<typeof sharedHost>;

const story = match.extend({
  story: z.array(storyMachine).describe('The first 20 machines, earliest first'),
  sharedHosts: z.array(sharedHost).describe('Rare hosts that no intelligence names'),
  summary: z.string().describe('Defanged text for a ticket'),
});
export type MatchStory = z.output<typeof story>;

const contact = z.object({
  machine: z.string(),
  way: z.enum(SIGHTING_WAYS),
  peer: z.string().describe('The name or address that the machine contacted'),
  firstSeen: isoTime,
  lastSeen: isoTime,
  count: z.int(),
  exact: z.boolean().describe('False where only its day is known to overlap the window'),
  sources: z.array(z.string()),
});
export type Contact = z.output<typeof contact>;

const retention = z.object({
  days: z
    .int()
    .min(1)
    .max(36_500)
    .nullable()
    .describe('Null keeps contacts as long as their source'),
});

export const matchRoutes = defineRoutes({
  'GET /api/v1/matches': {
    summary: 'Indicators that own sensors have seen',
    access: 'viewer',
    input: z.object({
      ...paging(['rank', 'lastSeen', 'firstSeen', 'foundAt', 'machineCount', 'indicator']),
      state: z.enum(MATCH_STATES).optional(),
      rank: z.enum(['high', 'low']).optional(),
      machine: valueOf('ip').optional().describe('One of your machines that touched them'),
      article: z.string().optional().describe('The guid of an article that names them'),
      allNames,
    }),
    output: pageOf(match).extend({
      states: z.record(z.enum(MATCH_STATES), z.int()),
      sensors: sensorsChecked,
      indicators: z.int().describe('How many indicators are looked for'),
      pending: z.boolean(),
    }),
  },
  'GET /api/v1/matches/:id': {
    summary: 'A match, with which machine was first, what each did, and the rare hosts they share',
    access: 'viewer',
    input: z.object({ id: z.int() }),
    output: story,
  },
  'POST /api/v1/matches/state': {
    summary: 'Acknowledge, dismiss or reopen matches',
    access: 'analyst',
    input: z.object({ ids: bulk(z.int()), state: z.enum(MATCH_STATES) }),
    output: z.object({ changed: z.int() }),
  },
  'GET /api/v1/contacts': {
    summary: 'Which of your machines contacted a name, an address or a block',
    description:
      'With a window, it counts and dates only what fell inside. For an address it also lists ' +
      'the machines that a DNS answer gave it to, as `answer`.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: valueOf('domain', 'ip', 'cidr'),
      as: z
        .enum(['peer', 'machine'])
        .default('peer')
        .describe('`machine` asks the reverse: what this machine of yours contacted'),
      subdomains: z.boolean().default(true),
      way: z.enum(SIGHTING_WAYS).optional(),
      ...timeRange,
      ...paging(['lastSeen', 'firstSeen', 'count', 'machine', 'peer', 'way']),
    }),
    output: pageOf(contact).extend({
      firstSeen: isoTime.nullable(),
      lastSeen: isoTime.nullable(),
      exact: z.boolean().describe('False if any contact is not; `note` then says why'),
      note: z.string().nullable(),
      sensors: sensorsChecked,
    }),
  },
  'GET /api/v1/contacts/retention': {
    summary: 'How long contacts are kept',
    access: 'viewer',
    input: nothing,
    output: retention,
  },
  'PUT /api/v1/contacts/retention': {
    summary: 'Say how long contacts are kept; older ones are then deleted',
    access: 'admin',
    input: z.object({ days: retention.shape.days.default(null) }),
    output: retention,
  },
});
