import { z } from 'zod';
import { isoTime, nothing } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { cveId } from './attack-surface.ts';

export const coverage = z.object({
  checked: z.int().describe('Assets of which a scan showed what they run, or that nothing is open'),
  stale: z.int().describe('Those of them whose last such scan is stale'),
  total: z.int(),
});

const internalAsset = z.object({
  uuid: z.string(),
  name: z.string(),
  answer: z.enum(['yes', 'possibly', 'verify-version']),
});

const exposure = z.object({
  vendorID: z.int(),
  name: z.string(),
  answer: z
    .enum([
      'yes',
      'possibly',
      'set-aside',
      'verify-version',
      'no-version-data',
      'too-little-data',
      'no',
      'not-seen',
      'not-checked',
    ])
    .describe(
      '`no`: only unaffected versions were seen. `not-seen`: the product was not seen at all. `too-little-data`: either, with too few assets checked.',
    ),
  assetCount: z.int().describe('Assets on which it is open'),
  unknownVersion: z.int().describe('Assets that run the product at an unknown version'),
  lastSeen: isoTime.nullable().describe('The newest evidence for the answer'),
  coverage,
  internal: z
    .object({ total: z.int(), results: z.array(internalAsset).describe('The first 200') })
    .describe('Internal assets that may have it. They decide the answer, and are in no count.'),
});
export type Exposure = z.output<typeof exposure>;

const cveArticle = z.object({
  cveInfo: z.object({
    cveId: z.string(),
    description: z.string(),
    cwes: z.array(z.object({ cweId: z.string() })),
    priorityScore: z.number(),
    cvss2Score: z.number().nullable(),
    cvss3Score: z.number().nullable(),
    datePublished: isoTime.nullable(),
    dateCreated: isoTime.nullable(),
    datePublisherUpdate: isoTime.nullable(),
    references: z.array(z.object({ url: z.string(), name: z.string() })),
  }),
  components: z.array(
    z.object({
      name: z.string(),
      ranges: z.array(z.string()).describe('Empty if none is given'),
      unreadable: z.array(z.string()).describe('Versions, as written, that could not be read'),
    }),
  ),
  impactedThirdParties: z.array(exposure.pick({ vendorID: true, name: true, assetCount: true })),
  observationCount: z.int(),
  articlesLink: z.string(),
  rejected: z.boolean(),
  hasVersionData: z.boolean().describe('Without it, no match means nothing'),
  cvss: z.number().nullable().describe('The one that the priority score uses'),
  epss: z
    .object({
      probability: z.number(),
      percentile: z.number().nullable(),
      date: isoTime.nullable(),
    })
    .nullable(),
  kev: z
    .object({
      name: z.string().nullable(),
      added: isoTime,
      due: isoTime.nullable(),
      action: z.string().nullable(),
      ransomware: z.boolean(),
    })
    .nullable(),
  kevImported: z.boolean().describe('If false, a null `kev` says nothing'),
  exposure: z.array(exposure).describe('Your own organization first, then every vendor'),
});
export type CveArticle = z.output<typeof cveArticle>;

export const cveRoutes = defineRoutes({
  'GET /pt/v2/vuln-intel/article/:cve': {
    summary: 'A CVE, the parts of its score, and who is exposed to it',
    description:
      'It answers 404 if nothing is stored about the CVE. Scores and dates that no record gives ' +
      'are null. `articlesLink` is the CVE’s page.',
    access: 'viewer',
    aliases: ['GET /pt/v2/vuln-intel/:cve'],
    input: z.object({ cve: cveId }),
    output: cveArticle,
  },
  'GET /api/v1/cves': {
    summary: 'Stored CVEs whose id begins with some text',
    access: 'viewer',
    input: z.object({ query: z.string().trim().min(4).max(40) }),
    output: z.object({ results: z.array(z.object({ id: z.string(), description: z.string() })) }),
  },
  'GET /api/v1/cves/exploited': {
    summary: "Known-exploited CVEs that are open on your or your vendors' assets, latest first",
    access: 'viewer',
    input: nothing,
    output: z.object({
      kevImported: z.boolean(),
      results: z.array(
        z.object({
          id: z.string(),
          name: z.string(),
          added: isoTime,
          score: z.number(),
          ownAssets: z.int(),
          vendors: z.int(),
        }),
      ),
    }),
  },
});
