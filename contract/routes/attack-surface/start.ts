import { z } from 'zod';
import { isoTime, nothing, pageOf } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';

const mailRecord = z.enum(['strict', 'weak', 'missing']).nullable().describe('Null if not checked');

const ownDomain = z.object({
  name: z.string(),
  registered: z.boolean().nullable().describe('Null until a registry has answered'),
  expiresAt: isoTime.nullable(),
  spf: mailRecord,
  dmarc: mailRecord,
});
export type OwnDomain = z.output<typeof ownDomain>;

const ownHost = z.object({
  name: z.string(),
  addresses: z.array(z.string()),
  certificate: z
    .object({ issuer: z.string().nullable(), expiresAt: isoTime.nullable() })
    .nullable()
    .describe('Of those that it presents, the first to expire'),
  software: z.array(z.string()),
});
export type OwnHost = z.output<typeof ownHost>;

const providerProgress = z.object({
  name: z.string(),
  label: z.string(),
  touches: z.boolean().describe('It contacts the assets themselves'),
  answered: z.int(),
  waiting: z.int(),
  failed: z.int().describe('Questions that got no whole answer'),
  problem: z.object({ subject: z.string(), message: z.string() }).nullable().describe('The first'),
  slow: z.boolean().describe('A question has been open for over ten seconds'),
  nextCallAt: isoTime.nullable().describe('Set while its rate limit holds the queue'),
});
export type ProviderProgress = z.output<typeof providerProgress>;

export const startRoutes = defineRoutes({
  'GET /api/v1/attack-surface/domains': {
    summary: 'The first of your own domains and hosts, with what is known of each',
    access: 'viewer',
    input: nothing,
    output: z.object({ domains: pageOf(ownDomain), hosts: pageOf(ownHost) }),
  },
  'GET /api/v1/discovery': {
    summary: 'How far each provider has got with your own assets',
    access: 'viewer',
    input: nothing,
    output: z.object({
      providers: z.array(providerProgress),
      withheld: z
        .array(z.object({ name: z.string(), reason: z.string() }))
        .describe('Domains that are not sent'),
      pending: z.boolean().describe('Stored answers have yet to become assets and findings'),
      partial: z.boolean().describe('Only the first 500 assets are counted'),
    }),
  },
});
