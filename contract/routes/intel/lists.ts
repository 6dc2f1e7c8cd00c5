import { z } from 'zod';
import { anyValue, bulk, isoTime, pageOf, paging, startTime, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { INDICATOR_TYPES, TLP_LEVELS } from '#contract/terms/intel.ts';
import { ENTRY_STATES, HOLD_REASONS, LIST_EVENTS } from '#contract/terms/lists.ts';
import { listRule, ruleFields } from './list-rule.ts';

const id = z.string().max(100).describe('The id of a list');
const ofList = z.object({ id });
const name = z.string().trim().min(1).max(100);
const someRule = listRule.partial().shape;
const type = z.enum(INDICATOR_TYPES);
const tlp = z.enum(TLP_LEVELS).nullable();

const sizes = {
  listed: z.int().describe('The entries that readers get'),
  held: z.int().describe('Held back until an analyst releases them'),
  leftOut: z.int().describe('Left out because the list is over its size'),
};

const origin = z.object({
  kind: z.enum(['sources', 'articles', 'profiles', 'projects']),
  id: z.string(),
  name: z.string().nullable().describe('Null if it is gone, or has become personal'),
});
export type ListOrigin = z.output<typeof origin>;

const list = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string().nullable().describe('It holds the secret, so only admins get it'),
  basicUrl: z.string().describe('The address for HTTP Basic'),
  ...ruleFields,
  origins: z.array(origin),
  state: z.enum(['building', 'ready', 'failed']),
  error: z.string().nullable(),
  ...sizes,
  listedByType: z.partialRecord(type, z.int()),
  tlp: tlp.describe('The strictest marking among its entries'),
  readers: z.int(),
  stoppedReaders: z.int(),
  changedAt: isoTime.nullable(),
  createdBy: z.string(),
  createdAt: isoTime,
});
export type ListRecord = z.output<typeof list>;

const cause = { value: z.string(), type, tlp, why: z.string(), article: z.string().nullable() };

const entry = z.object({
  ...cause,
  state: z.enum(ENTRY_STATES),
  score: z.int().nullable().describe('Only where the rule has a least score or a largest size'),
  reportedAt: isoTime.nullable(),
  until: isoTime.nullable().describe('When it expires or has faded'),
  hold: z.enum(HOLD_REASONS).nullable(),
  holdDetail: z.string().nullable(),
  releasedBy: z.string().nullable(),
});
export type ListEntry = z.output<typeof entry>;

const change = z.object({ ...cause, id: z.int(), at: isoTime, event: z.enum(LIST_EVENTS) });
export type ListChange = z.output<typeof change>;

const reader = z.object({
  id: z.int(),
  address: z.string(),
  agent: z.string(),
  format: z.string(),
  fetches: z.int().describe('A burst of requests counts as two at most'),
  lastAt: isoTime,
  stopped: z.boolean(),
});
export type ListReader = z.output<typeof reader>;

const stopped = { requests: z.int(), lastAt: isoTime };
const result = z.object({
  ...sizes,
  requests: z.int().describe('Logged lookups, connections and requests that it would have stopped'),
  machines: z.int(),
  entries: z.int(),
  daysLogged: z
    .int()
    .describe('On how many of the days there are logs. With 0, nothing was checked'),
  byEntry: z.array(
    z.object({
      value: z.string(),
      ...stopped,
      machines: z.int(),
      someMachines: z.array(z.string()),
    }),
  ),
  byMachine: z.array(
    z.object({
      address: z.string(),
      ...stopped,
      entries: z.int(),
      someEntries: z.array(z.string()),
    }),
  ),
});
export type RehearsalResult = z.output<typeof result>;

const rehearsal = z.object({
  id: z.int(),
  state: z.enum(['running', 'done', 'failed']),
  progress: z.number().describe('From 0 to 1'),
  error: z.string().nullable(),
  finishedAt: isoTime.nullable(),
  result: result.nullable(),
});
export type Rehearsal = z.output<typeof rehearsal>;

const listLink = z.object({ id: z.string(), name: z.string() });
const placement = z.object({
  lists: z.array(listLink.extend({ entry })).describe('With the value, or an entry that covers it'),
  blocks: z.array(
    z.object({
      list: listLink.nullable(),
      note: z.string(),
      blockedBy: z.string(),
      expiresAt: isoTime.nullable(),
    }),
  ),
});
export type Placement = z.output<typeof placement>;

const someValues = ofList.extend({ values: bulk(z.string().max(8192)) });

export const listRoutes = defineRoutes({
  'GET /api/v1/lists': {
    summary: 'The lists',
    access: 'viewer',
    input: z.object(paging(['name', 'listed', 'held', 'changedAt'], { order: 'asc' })),
    output: pageOf(list),
  },
  'POST /api/v1/lists': {
    summary: 'Create a list. With only a name, it holds all that is current, up to TLP:AMBER',
    access: 'admin',
    input: z.object({ name, ...someRule }),
    output: list,
  },
  'GET /api/v1/lists/:id': { summary: 'One list', access: 'viewer', input: ofList, output: list },
  'PUT /api/v1/lists/:id': {
    summary: 'Change a list’s name or rule. What is left out stays',
    access: 'admin',
    input: ofList.extend({ name: name.optional(), ...someRule }),
    output: list,
  },
  'DELETE /api/v1/lists/:id': {
    summary: 'Delete a list',
    access: 'admin',
    input: ofList,
    output: success,
  },
  'POST /api/v1/lists/:id/secret': {
    summary: 'Replace a list’s secret. The old address stops working at once',
    access: 'admin',
    input: ofList,
    output: list,
  },
  'GET /api/v1/lists/:id/entries': {
    summary: 'What a list holds, holds back or leaves out',
    access: 'viewer',
    input: ofList.extend({
      state: z.enum([...ENTRY_STATES, 'released']).default('listed'),
      type: type.optional(),
      ...paging(['value', 'reportedAt'], { order: 'asc' }),
    }),
    output: pageOf(entry),
  },
  'POST /api/v1/lists/:id/releases': {
    summary: 'Release values that a list holds back',
    access: 'analyst',
    input: someValues,
    output: list,
  },
  'DELETE /api/v1/lists/:id/releases': {
    summary: 'Hold released values back again',
    access: 'analyst',
    input: someValues,
    output: list,
  },
  'GET /api/v1/lists/:id/history': {
    summary: 'What entered and left a list, and why',
    access: 'viewer',
    input: ofList.extend({ event: z.enum(LIST_EVENTS).optional(), ...paging(['at']) }),
    output: pageOf(change),
  },
  'GET /api/v1/lists/:id/readers': {
    summary: 'Who fetches a list',
    access: 'viewer',
    input: ofList.extend(paging(['lastAt', 'address'])),
    output: pageOf(reader),
  },
  'DELETE /api/v1/lists/:id/readers/:reader': {
    summary: 'Forget a reader, until it fetches again',
    access: 'admin',
    input: ofList.extend({ reader: z.int() }),
    output: success,
  },
  'GET /api/v1/lists/:id/rehearsal': {
    summary: 'What a list would have stopped in the last 30 days. Ask again while it is running',
    access: 'viewer',
    input: ofList,
    output: rehearsal,
  },
  'POST /api/v1/rehearsals': {
    summary: 'Rehearse a rule before it is saved',
    access: 'admin',
    input: z.object({
      list: id.optional().describe('The list whose rule it would change'),
      replaces: z.int().optional().describe('An earlier rehearsal, which is stopped and deleted'),
      ...someRule,
    }),
    output: rehearsal,
  },
  'GET /api/v1/rehearsals/:id': {
    summary: 'How far a rehearsal has got, and its result',
    access: 'viewer',
    input: z.object({ id: z.int() }),
    output: rehearsal,
  },
  'GET /api/v1/blocks': {
    summary: 'The lists that hold a value, and analysts’ blocks of it',
    access: 'viewer',
    input: z.object({ value: anyValue }),
    output: placement,
  },
  'POST /api/v1/blocks': {
    summary: 'Block a value, on one list or on all that draw on everything',
    access: 'analyst',
    input: z.object({
      value: anyValue,
      list: id.optional(),
      expiresAt: startTime.optional().describe('Never, unless given'),
      note: z.string().trim().max(200).default(''),
    }),
    output: placement,
  },
  'DELETE /api/v1/blocks': {
    summary: 'Take back the blocks of a value',
    access: 'analyst',
    input: z.object({ value: anyValue }),
    output: placement,
  },
});
