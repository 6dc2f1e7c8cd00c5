import { z } from 'zod';
import { day, isoTime, liveWait, pageOf, paging, timeRange, valueOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import {
  CERTIFICATE_FIELDS,
  CERTIFICATE_SEARCH_FIELDS,
  NAME_PARTS,
  PARTIES,
} from '#contract/terms/certificates.ts';
import { explainUnreadable, readValue } from '#contract/values/values.ts';
import { keyword, keywordMatch } from './dns.ts';

const text = z.string().nullable();
const epochTime = z.number().describe('Epoch milliseconds');
const success = z.literal(true);

const PARTY_KEYS = PARTIES.flatMap((party) =>
  [...NAME_PARTS, 'Province' as const].map((part) => `${party}${part}` as const),
);
export type PartyKey = (typeof PARTY_KEYS)[number];
const partyFields = Object.fromEntries(PARTY_KEYS.map((key) => [key, text]));

export const certificateRecord = z.object({
  id: z.string().describe('Its SHA-256, else its SHA-1, else an id that Spoor made for it'),
  sha1: text,
  sha256: text,
  fingerprint: text.describe('The SHA-1, with colons'),
  serialNumber: text.describe('In decimal'),
  sslVersion: text,
  issueDate: text.describe('Mon DD HH:MM:SS YYYY GMT'),
  expirationDate: text.describe('Mon DD HH:MM:SS YYYY GMT'),
  ...(partyFields as Record<PartyKey, typeof text>),
  subjectAlternativeNames: z.array(z.string()),
  firstSeen: epochTime,
  lastSeen: epochTime,
  notBefore: isoTime.nullable(),
  notAfter: isoTime.nullable(),
  keyType: text,
  keyBits: z.number().nullable(),
  signatureAlgorithm: text,
  selfSigned: z.boolean().nullable(),
  precertificate: z.boolean().nullable(),
  fields: z
    .partialRecord(z.enum(CERTIFICATE_FIELDS), z.array(z.string()))
    .describe('Each value that can be searched for, by field'),
  source: z.array(z.string()),
});
export type CertificateRecord = z.output<typeof certificateRecord>;

const hostCertificate = certificateRecord.extend({
  presented: z.boolean().describe('False if it only names the host, and was not seen there'),
  ports: z.array(z.int()),
});
export type HostCertificate = z.output<typeof hostCertificate>;

const certificateServer = z.object({
  server: z.string().describe('An address, or the name that a client asked for'),
  port: z.int().nullable(),
  firstSeen: isoTime,
  lastSeen: isoTime,
  count: z.int(),
  source: z.array(z.string()),
});
export type CertificateServer = z.output<typeof certificateServer>;

const OWN_ID = /^(?:serial|fields)-[0-9a-f]{24}$/;

const certificateId = z
  .string()
  .max(8192)
  .describe('A SHA-1, a SHA-256, or the `id` of a record')
  .transform((given, context) => {
    if (OWN_ID.test(given)) return given;
    const value = readValue(given);
    if (value?.type === 'hash') return value.text;
    context.addIssue({ code: 'custom', message: explainUnreadable(given, ['hash']) });
    return z.NEVER;
  });

const partial = z.boolean().describe('There are so many matches that only the newest are listed');

export const certificateRoutes = defineRoutes({
  'GET /pt/v2/ssl-certificate': {
    summary: 'A certificate, joined from every file that describes it',
    description:
      'The fields are flat, and also under `results`. A hash that no file gave is null. An ' +
      'unknown certificate gets 404.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: certificateId }),
    output: certificateRecord.extend({ success, results: z.array(certificateRecord) }),
  },
  'GET /pt/v2/ssl-certificate/history': {
    summary:
      'The addresses that presented a certificate, or the certificates that a host presented',
    description:
      'For a host, the days are that host’s, and `ipAddresses` are all that presented each ' +
      'certificate.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: valueOf('hash', 'ip', 'cidr', 'domain'), ...timeRange, ...liveWait }),
    output: z.object({
      success,
      partial,
      results: z.array(
        z.object({
          id: z.string(),
          sha1: text,
          sha256: text,
          firstSeen: day,
          lastSeen: day,
          ipAddresses: z.array(z.string()),
        }),
      ),
    }),
  },
  'GET /pt/v2/ssl-certificate/search': {
    summary: 'Certificates that have a value in a field',
    description:
      '`name` and `keyword` match part of a value, and other fields all of it. A serial number ' +
      'may be decimal or hex.',
    access: 'viewer',
    lookup: 'query',
    aliases: ['POST /pt/v2/ssl-certificate/search'],
    input: z.object({
      query: z.string().trim().min(1).max(2048),
      field: z.enum(CERTIFICATE_SEARCH_FIELDS).default('keyword'),
      ...timeRange,
      ...paging(['lastSeen', 'firstSeen'], { size: 100 }),
    }),
    output: z.object({
      success,
      queryValue: z.string(),
      totalRecords: z.int(),
      partial,
      results: z.array(certificateRecord),
    }),
  },
  'GET /pt/v2/ssl-certificate/search/keyword': {
    summary: 'Certificates that contain a keyword',
    description:
      'A certificate’s `focusPoint` is its SHA-1, else its SHA-256 or `id`, as `matchType` ' +
      'says.',
    access: 'viewer',
    lookup: 'query',
    inputAliases: { keyword: 'query' },
    input: z.object({ query: keyword }),
    output: z.object({ success, queryValue: z.string(), partial, results: z.array(keywordMatch) }),
  },
  'GET /api/v1/certificates': {
    summary: 'The certificates that a host or a block presented, and those that name it',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: valueOf('domain', 'ip', 'cidr'),
      ...timeRange,
      ...paging(['lastSeen', 'firstSeen', 'notAfter']),
    }),
    output: pageOf(hostCertificate).extend({ partial }),
  },
  'GET /api/v1/certificates/:id/servers': {
    summary: 'The addresses and names that presented a certificate, by port',
    access: 'viewer',
    lookup: 'id',
    input: z.object({
      id: certificateId,
      ...timeRange,
      ...paging(['lastSeen', 'firstSeen', 'count']),
    }),
    output: pageOf(certificateServer),
  },
});
