import { z } from 'zod';
import { anyValue, isoTime, nothing, pageOf, paging, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { guid } from '#contract/routes/casework/projects.ts';
import {
  ANSWER_STATES,
  CALL_OUTCOMES,
  CONTACT_LEVELS,
  HEALTH_STATES,
  LIVE_KINDS,
  PARTIES,
  TOPICS,
} from '#contract/terms/live.ts';
import { sourceName } from './data.ts';

const contact = z.object({
  level: z.enum(CONTACT_LEVELS).nullable().describe('Null until an admin has chosen'),
  chosenBy: z.string().nullable(),
  chosenAt: isoTime.nullable(),
  offline: z.boolean().describe('The server runs with --offline'),
  noNetwork: z.boolean().describe('The latest calls could reach nobody'),
});

const answer = z.object({
  provider: z.string(),
  label: z.string(),
  touches: z.boolean().describe('It contacts the value itself'),
  topics: z.array(z.enum(TOPICS)).readonly().describe('What it can tell'),
  subject: z.string().describe('What it is asked about'),
  state: z.enum(ANSWER_STATES),
  message: z.string().nullable(),
  records: z.int(),
  answeredAt: isoTime.nullable(),
  succeededAt: isoTime.nullable().describe('When it last answered without failing'),
  expectedAt: isoTime.nullable().describe('When it will be asked, if it has to wait'),
});
export type ProviderAnswer = z.output<typeof answer>;

const answers = z.object({
  results: z.array(answer),
  withheld: z.string().nullable().describe('Why the value is not sent automatically'),
  private: z.boolean().describe('It never goes to a third party'),
});

const feedProgress = z.object({
  step: z.enum(['downloading', 'importing']),
  filesDone: z.int(),
  files: z.int(),
  bytes: z.int().describe('Downloaded in this update'),
});
export type FeedProgress = z.output<typeof feedProgress>;

const liveSource = z.object({
  name: z.string(),
  label: z.string(),
  kind: z.enum(LIVE_KINDS),
  description: z.string(),
  website: z.string().nullable(),
  custom: z.boolean(),
  enabled: z.boolean(),
  health: z.enum(HEALTH_STATES),
  terms: z.string().nullable(),
  termsAcceptedBy: z.string().nullable(),
  key: z.object({ label: z.string(), required: z.boolean(), saved: z.boolean() }).nullable(),
  address: z.string().nullable().describe('Shown to admins only'),
  perMinute: z.int().nullable(),
  everyHours: z.int().nullable(),
  waiting: z.int().describe('Questions in its queue'),
  progress: feedProgress.nullable().describe('Of a feed’s update, once that has begun'),
  lastSuccessAt: isoTime.nullable(),
  lastResult: z.string().nullable(),
  nextRunAt: isoTime.nullable(),
  error: z.string().nullable().describe('Of the latest call, if that failed'),
  errorAt: isoTime.nullable(),
});
export type LiveSourceRecord = z.output<typeof liveSource>;

const outboundCall = z.object({
  id: z.int(),
  at: isoTime,
  party: z.enum(PARTIES),
  service: z.string(),
  destination: z.string(),
  subject: z.string().nullable(),
  reason: z.string(),
  outcome: z.enum(CALL_OUTCOMES),
  detail: z.string(),
});
export type OutboundCall = z.output<typeof outboundCall>;

const projectHold = z.object({ storedOnly: z.boolean() });
const named = z.object({ name: z.string().max(64) });
const webAddress = z
  .string()
  .trim()
  .max(2048)
  .refine((text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text), {
    message: 'Enter an address that starts with https:// or http://',
  })
  .refine((text) => !/^\w+:\/\/[^/]*@/.test(text), {
    message: 'Leave the user and password out of the address, and give them as the key',
  });
const key = z
  .string()
  .trim()
  .max(4096)
  .regex(/^[ -~]*$/, 'A key holds only plain letters, digits and punctuation');
const everyHours = z
  .int()
  .min(1)
  .max(24 * 31);

export const liveRoutes = defineRoutes({
  'GET /api/v1/contact': {
    summary: 'How far this workspace lets Spoor reach out',
    access: 'viewer',
    input: nothing,
    output: contact,
  },
  'PUT /api/v1/contact': {
    summary: 'Choose the contact level',
    access: 'admin',
    input: z.object({
      level: z.enum(CONTACT_LEVELS),
      feeds: z.boolean().default(false).describe('Also switch on the feeds that need no key'),
    }),
    output: contact,
  },
  'GET /api/v1/contact/vendors': {
    summary: 'Which vendors’ assets may be touched',
    access: 'viewer',
    input: z.object(paging(['name'], { order: 'asc' })),
    output: pageOf(z.object({ id: z.int(), name: z.string(), touch: z.boolean() })),
  },
  'PUT /api/v1/contact/vendors/:id': {
    summary: 'Allow or forbid touching a vendor’s assets',
    access: 'admin',
    input: z.object({ id: z.int(), touch: z.boolean() }),
    output: success,
  },
  'GET /api/v1/contact/projects/:project': {
    summary: 'Whether a project is held to stored data',
    access: 'viewer',
    input: z.object({ project: guid }),
    output: projectHold,
  },
  'PUT /api/v1/contact/projects/:project': {
    summary: 'Hold a project to stored data, so that its artifacts are never sent automatically',
    access: 'analyst',
    input: projectHold.extend({ project: guid }),
    output: projectHold,
  },
  'GET /api/v1/outbound-log': {
    summary: 'What left in the last 90 days, to whom and why',
    access: 'admin',
    input: z.object({
      ...paging(['at']),
      party: z.enum(PARTIES).optional(),
      outcome: z.enum(CALL_OUTCOMES).optional(),
    }),
    output: pageOf(outboundCall),
  },
  'GET /api/v1/answers': {
    summary: 'What each provider has said of a value. It asks none of them',
    access: 'viewer',
    input: z.object({ query: anyValue }),
    output: answers,
  },
  'POST /api/v1/answers': {
    summary: 'Ask the providers about a value, without waiting for them',
    access: 'viewer',
    input: z.object({
      query: anyValue,
      again: z.boolean().default(false).describe('Even those whose answer still stands'),
      touch: z.boolean().default(false).describe('Contact the value itself instead; for analysts'),
      anyway: z.boolean().default(false).describe('Even a withheld value; for analysts'),
    }),
    output: answers,
  },
  'GET /api/v1/live-sources': {
    summary: 'Providers, feeds and watched folders, with their health',
    access: 'viewer',
    input: nothing,
    output: pageOf(liveSource),
  },
  'POST /api/v1/feeds': {
    summary:
      'Fetch a URL on a schedule. One that ends in manifest.json is a MISP feed, and one that ends in /collections/ID/ is a TAXII 2.1 collection',
    access: 'admin',
    input: z.object({
      name: sourceName,
      address: webAddress,
      format: z.string().optional(),
      everyHours: everyHours.default(24),
      key: key
        .optional()
        .describe('Sent as the Authorization header. TAXII also takes user:password'),
    }),
    output: liveSource,
  },
  'POST /api/v1/watched-folders': {
    summary: 'Follow the growing and rotating logs in a folder of the server',
    access: 'operator',
    input: z.object({
      name: sourceName,
      path: z.string().trim().min(1, 'Enter the folder’s full path').max(2048),
    }),
    output: liveSource,
  },
  'POST /api/v1/live-sources/:name': {
    summary: 'Change a provider, a feed or a watched folder',
    access: 'admin',
    input: named.extend({
      enabled: z.boolean().optional(),
      acceptTerms: z.boolean().optional(),
      key: key.optional().describe('Write-only'),
      removeKey: z.boolean().optional(),
      address: webAddress.optional().describe('Another origin removes the saved key'),
      perMinute: z.int().min(1).max(60_000).optional(),
      everyHours: everyHours.optional(),
    }),
    output: liveSource,
  },
  'DELETE /api/v1/live-sources/:name': {
    summary: 'Remove an added feed or folder, or reset a built-in source. Its data stays',
    access: 'admin',
    input: named,
    output: success,
  },
  'POST /api/v1/live-sources/:name/test': {
    summary: 'Ask a provider about an example value, and store nothing',
    access: 'admin',
    input: named,
    output: z.object({ state: z.enum(ANSWER_STATES), message: z.string() }),
  },
  'POST /api/v1/live-sources/:name/run': {
    summary: 'Update a feed, read a watched folder, or repeat a provider’s failed discovery, now',
    access: 'admin',
    input: named,
    output: liveSource,
  },
  'GET /api/v1/popularity': {
    summary: 'The rank of a name’s domain among the most popular',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: anyValue }),
    output: z.object({ domain: z.string().nullable(), rank: z.int().nullable() }),
  },
});
