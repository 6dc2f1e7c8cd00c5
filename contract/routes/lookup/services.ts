import { z } from 'zod';
import { liveWait, paging, plainTime, timeRange } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { certificateRecord } from './certificates.ts';
import { hostQuery, listOf } from './hosts.ts';

const seen = { firstSeen: plainTime, lastSeen: plainTime };

const software = z.object({
  ...seen,
  label: z.string(),
  version: z.string().nullable(),
  category: z.string(),
  cpe: z.string().nullable(),
});

const service = z.object({
  ...seen,
  portNumber: z.int(),
  protocol: z.string().describe('TCP, UDP or SCTP'),
  status: z.enum(['open', 'filtered', 'closed']).describe('By the latest scan that covered it'),
  lastScan: plainTime,
  count: z.int().describe('How many times the port was reported open'),
  banners: z.array(
    z.object({
      ...seen,
      banner: z.string(),
      scanType: z.string().describe('The tool that took it'),
      count: z.int().describe('How many different reports hold it'),
    }),
  ),
  currentServices: z.array(software),
  recentServices: z.array(software).describe('What ran there before'),
  mostRecentSslCert: certificateRecord.nullable(),
  address: z.string(),
  hostnames: z.array(z.string()),
  name: z.string().nullable().describe('What it speaks, such as http'),
  guessed: z.boolean().describe('The name is only the usual one for the port'),
  tls: z.boolean(),
  title: z.string().nullable(),
  source: z.array(z.string()),
});
export type ServiceRecord = z.output<typeof service>;

export const serviceRoutes = defineRoutes({
  'GET /pt/v2/services': {
    summary: 'The ports that have been seen open, with their state, software and banners',
    description: 'It also takes a name or a block. Ports that were never open are left out.',
    access: 'viewer',
    lookup: 'query',
    input: z.object({
      query: hostQuery,
      ...liveWait,
      ...timeRange,
      ...paging(['portNumber', 'address', 'status', 'name', 'firstSeen', 'lastSeen'], {
        size: 2000,
        order: 'asc',
      }),
      status: service.shape.status.optional(),
    }),
    output: listOf(service).extend({
      partial: z.boolean().describe('There are more reports than one call reads'),
    }),
  },
});
