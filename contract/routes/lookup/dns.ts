import { z } from 'zod';
import {
  day,
  isoTime,
  liveWait,
  pageOf,
  pageSize,
  paging,
  plainTime,
  timeRange,
  valueOf,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { ADDRESS_SCOPES } from '#contract/values/addresses.ts';
import { addressNetwork } from './networks.ts';

const dnsQuery = z.object({
  query: valueOf('domain', 'ip', 'cidr', 'url', 'email').describe(
    'A name, an address or a block. A URL or an e-mail address stands for its host.',
  ),
  ...timeRange,
  sources: z.array(z.string()).optional().describe('Only the sources with these names'),
  recordType: z.array(z.string().toUpperCase()).optional(),
  group: z
    .enum(['resolutions', 'other'])
    .optional()
    .describe('A and AAAA records, or all the other types'),
  ...liveWait,
});

export const verdict = z
  .enum([...CLASSIFICATIONS, ''])
  .describe('Classification and reputation together; empty if unknown');

/** What the caller's organization has said about a value. */
export const verdictFields = {
  classification: z.enum([...CLASSIFICATIONS, '']),
  tags: z.array(z.string()),
};

const dnsRecord = z.object({
  firstSeen: plainTime,
  lastSeen: plainTime,
  collected: plainTime.describe('When a source of this record last received data'),
  value: z.string().describe('The side that was asked for; for a block, the address inside it'),
  resolve: z.string().describe('The other side'),
  resolveType: z.enum(['ip', 'domain', 'email', 'text']),
  recordType: z.string(),
  recordHash: z.string(),
  source: z.array(z.string()),
  count: z.int().describe('How many times it was seen'),
  via: z.string().nullable().describe('The name that holds the record, if a CNAME leads to it'),
  scope: z.enum(ADDRESS_SCOPES).nullable().describe('Of the address in an A or AAAA record'),
  network: addressNetwork.nullable().describe('Where that address is routed today'),
  ...verdictFields,
});
export type DnsRecord = z.output<typeof dnsRecord>;

const undatedRecord = dnsRecord.pick({
  value: true,
  resolve: true,
  recordType: true,
  source: true,
});
export type UndatedRecord = z.output<typeof undatedRecord>;
const undated = z
  .array(undatedRecord)
  .optional()
  .describe('Records whose dates 0.1.0 lost, until their source gives them. No total counts them');

export const keywordMatch = z.object({
  fieldMatch: z.string(),
  focusPoint: z.string(),
  matchType: z.string(),
});

export const keyword = z.string().trim().min(3, 'needs at least three characters').max(253);

const seenName = z.object({
  name: z.string(),
  firstSeen: isoTime,
  lastSeen: isoTime,
  source: z.array(z.string()),
  ...verdictFields,
});
export type SeenName = z.output<typeof seenName>;

const nameSorts = ['lastSeen', 'firstSeen', 'name'] as const;

export const dnsRoutes = defineRoutes({
  'GET /pt/v2/dns/passive': {
    summary: 'Where a name pointed, or which names pointed at an address or block',
    description:
      '`start` and `end` choose the records seen in that period, to the day; `firstSeen` and ' +
      '`lastSeen` are of all time. A resolver’s answer `0.0.0.0` has `blocked` as its `scope`. ' +
      '`pager` is always null. A block with over 2 million stored rows gets 413.',
    access: 'viewer',
    lookup: 'query',
    input: dnsQuery.extend({
      ...paging(['lastSeen', 'firstSeen', 'resolve', 'value', 'recordType', 'count']),
      size: pageSize.optional().describe('Without it, every record is returned'),
      tag: z.string().optional().describe('Only records whose other side has this tag'),
    }),
    output: z.object({
      totalRecords: z.int(),
      firstSeen: plainTime.nullable(),
      lastSeen: plainTime.nullable(),
      results: z.array(dnsRecord),
      undated,
      queryType: z.string(),
      queryValue: z.string(),
      pager: z.null(),
    }),
  },
  'GET /pt/v2/dns/passive/unique': {
    summary: 'The distinct answers of a passive DNS lookup, and how often each was seen',
    access: 'viewer',
    lookup: 'query',
    input: dnsQuery,
    output: z.object({
      pager: z.null(),
      frequency: z.array(z.tuple([z.string(), z.int()])),
      total: z.int(),
      queryValue: z.string(),
      results: z.array(z.string()),
      queryType: z.string(),
    }),
  },
  'GET /pt/v2/dns/search/keyword': {
    summary: 'Names that contain a keyword',
    access: 'viewer',
    lookup: 'query',
    aliases: ['POST /pt/v2/dns/search/keyword'],
    inputAliases: { keyword: 'query' },
    input: z.object({ query: keyword }),
    output: z.object({
      results: z.array(keywordMatch),
      queryValue: z.string(),
      partial: z.boolean().describe('The keyword is so common that only some matches are listed'),
    }),
  },
  'GET /api/v1/dns/activity': {
    summary: 'On which days a value was seen in DNS, and how many records of each type it has',
    access: 'viewer',
    lookup: 'query',
    input: dnsQuery,
    output: z.object({
      total: z.int(),
      firstSeen: isoTime.nullable(),
      lastSeen: isoTime.nullable(),
      recordTypes: z.record(z.string(), z.int()),
      days: z
        .array(z.object({ day, count: z.int() }))
        .describe('Records really observed on each day'),
      spans: z
        .array(z.object({ from: day, to: day }))
        .describe('Periods for which a source gave only a first and a last day'),
      undated,
      checked: z
        .array(z.object({ name: z.string(), updatedAt: isoTime.nullable() }))
        .describe('The sources that were searched'),
    }),
  },
  'GET /api/v1/subdomains': {
    summary: 'The names beneath a name, a page at a time',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: valueOf('domain'), ...timeRange, ...paging(nameSorts) }),
    output: pageOf(seenName),
  },
  'GET /api/v1/names': {
    summary: 'Names that contain a keyword, a page at a time',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: keyword, ...timeRange, ...paging(nameSorts) }),
    output: pageOf(seenName).extend({ partial: z.boolean() }),
  },
});
