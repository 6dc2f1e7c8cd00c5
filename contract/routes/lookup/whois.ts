import { z } from 'zod';
import { isoTime, liveWait, paging, timeRange, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import {
  CONTACT_FIELDS,
  CONTACT_ROLES,
  REGISTRATION_FIELDS,
  REGISTRATION_SEARCH_FIELDS,
} from '#contract/terms/registration.ts';
import { keyword, keywordMatch } from './dns.ts';

const contact = z.partialRecord(z.enum(CONTACT_FIELDS), z.string());
const wireTime = z.string().describe('YYYY-MM-DDTHH:MM:SS.mmm+0000; a day in the compact form');
const orUnknown = z.string().describe('"N/A" if unknown');

const compactField = z.object({
  values: z.array(z.tuple([z.string(), z.array(z.enum(CONTACT_ROLES))])),
  raw: z.array(z.string()),
});

const notRegistered = z
  .object({
    domain: z.string(),
    lastSeen: isoTime,
    source: z.array(z.string()),
    rawText: z.string(),
  })
  .describe("The registry's latest word is that the domain is not registered");
export type NotRegistered = z.output<typeof notRegistered>;

const whoisRecord = z.object({
  domain: z.string().describe("A domain, an AS number, or a network's first address"),
  whoisServer: z.string().optional(),
  registrar: z.string().optional(),
  name: orUnknown,
  organization: z.string().optional(),
  telephone: orUnknown,
  contactEmail: z.string().optional(),
  registered: wireTime.optional(),
  registryUpdatedAt: wireTime.optional(),
  expiresAt: wireTime.optional(),
  lastLoadedAt: wireTime,
  nameServers: z.array(z.string()),
  registrant: contact,
  admin: contact,
  tech: contact,
  billing: contact,
  abuse: contact,
  zone: z.object({}),
  domainStatus: z.string().optional(),
  rawText: z.string(),
  compact: z.record(z.enum(CONTACT_FIELDS), compactField).optional(),
  type: z.enum(['domain', 'network', 'as']),
  resource: z.string().describe("The domain, the AS number, or the block around a network's range"),
  range: z.object({ first: z.string(), last: z.string() }).nullable(),
  label: z.string().nullable().describe("The registry's name for a network or an AS"),
  dates: z
    .record(z.enum(['registered', 'updated', 'expires']), z.string().nullable())
    .describe('ISO 8601, or only a day where the registry gave no time'),
  firstSeen: isoTime,
  lastSeen: isoTime,
  source: z.array(z.string()),
  partial: z.boolean().describe('The registrar gave no record, so contacts are missing or older'),
  notRegistered: notRegistered.optional(),
});
export type WhoisRecord = z.output<typeof whoisRecord>;

const whoisMatch = whoisRecord.extend({
  current: z.boolean().describe('False if a later record no longer has the value'),
  matches: z.array(z.object({ field: z.enum(REGISTRATION_FIELDS), value: z.string() })),
});
export type WhoisMatch = z.output<typeof whoisMatch>;

const history = z.object({
  totalRecords: z.int(),
  results: z.array(whoisRecord),
  notRegistered: notRegistered.optional(),
});
const partial = z.boolean().describe('The keyword is so common that only some matches are listed');
const registered = valueOf('domain', 'ip', 'cidr', 'asn', 'url', 'email').describe(
  "A host gets its domain's record, and an address its network's",
);

export const whoisRoutes = defineRoutes({
  'GET /pt/v2/whois': {
    summary: 'The latest registration of a domain, a network or an AS, or its history',
    description:
      'With no record it answers 404, or an empty list with `history`. `notRegistered` is ' +
      'present while the registry’s latest reply is “no match”. Unknown keys are left out, and ' +
      '`zone` is always empty. A date with no time is midnight UTC; `dates` has it as given.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: registered,
      history: z.boolean().default(false).describe('Every version, newest first'),
      compact_record: z.boolean().default(false),
      ...liveWait,
    }),
    output: z.union([history, whoisRecord]),
  },
  'GET /pt/v2/whois/search': {
    summary: 'Registrations that have, or once had, a value in a field',
    description:
      'Every field but `keyword` matches a whole value, ignoring case, spacing and a phone ' +
      'number’s punctuation.',
    access: 'viewer',
    lookup: 'query',
    aliases: ['POST /pt/v2/whois/search'],
    input: z.object({
      query: z.string().trim().min(1).max(2048),
      field: z.enum(REGISTRATION_SEARCH_FIELDS).default('keyword'),
      ...timeRange,
      ...paging(['lastSeen', 'firstSeen', 'domain'], { size: 2000 }),
    }),
    output: z.object({ totalRecords: z.int(), partial, results: z.array(whoisMatch) }),
  },
  'GET /pt/v2/whois/search/keyword': {
    summary: 'Registrations that contain a keyword',
    access: 'viewer',
    lookup: 'query',
    inputAliases: { keyword: 'query' },
    input: z.object({ query: keyword }),
    output: z.object({ queryValue: z.string(), partial, results: z.array(keywordMatch) }),
  },
  'GET /v1/whois/:domain': {
    summary: 'The latest registration of a domain, or an empty list; clients test a key with it',
    access: 'viewer',
    lookup: 'domain',
    aliases: ['GET /v0/whois/:domain'],
    input: z.object({ domain: registered }),
    output: history,
  },
});
