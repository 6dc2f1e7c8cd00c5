import { z } from 'zod';
import { isoTime, nothing, paging, plainTime, valueOf } from '#contract/fields.ts';
import { defineRoutes, type Route } from '#contract/route.ts';
import { CERTAINTIES, PRIORITIES } from '#contract/terms/findings.ts';

export const priority = z.enum(PRIORITIES);
export const certainty = z.enum(CERTAINTIES);
export const vendorId = z.int().min(0).describe("A vendor's id; 0 is your own organization");
export const cveId = valueOf('cve');

const pageLinks = { totalCount: z.int(), totalPages: z.int(), nextPage: z.string().nullable() };
const cwes = z.array(z.object({ cweId: z.string() }));
const priorityCount = z.object({ observationCount: z.int(), link: z.string() });

const surface = z.object({
  id: z.int(),
  name: z.string(),
  priorities: z.object({ high: priorityCount, medium: priorityCount, low: priorityCount }),
});

const observedAsset = z.object({
  type: z.string(),
  name: z.string(),
  firstSeen: plainTime,
  lastSeen: plainTime,
  uuid: z.string(),
  certainty,
});

const cveRow = z.object({
  cveId: z.string(),
  cwes,
  priorityScore: z.number(),
  observationCount: z.int().describe('Assets'),
  cveLink: z.string(),
  description: z.string(),
  cvss: z.number().nullable(),
  epss: z.number().nullable(),
  knownExploited: z.boolean(),
  exploitedSince: isoTime.nullable(),
  certainty: certainty.describe('Confirmed if it is so on any of the assets'),
});
export type CveRow = z.output<typeof cveRow>;

const componentRow = z.object({
  name: z.string(),
  type: z.string(),
  severity: z.enum(['HIGH', 'MEDIUM', 'LOW']),
  count: z.int().describe('Assets'),
  priorityScore: z.number().describe('Of its worst CVE'),
  knownExploited: z.boolean(),
});
export type ComponentRow = z.output<typeof componentRow>;

const assetPaging = paging(['name', 'lastSeen', 'firstSeen'], { order: 'asc' });

const priorityRoute = {
  summary: 'The insights of one priority, and on how many assets each holds',
  access: 'viewer',
  input: z.object({ level: z.string().toLowerCase().pipe(priority) }),
  output: z.object({
    activeInsightCount: z.int(),
    totalInsightCount: z.int(),
    totalObservations: z.int(),
    insights: z.array(
      z.object({
        name: z.string(),
        description: z.string().describe('Markdown'),
        observationCount: z.int(),
        link: z.string(),
        checked: z.boolean().describe('False if no asset had the data that it needs'),
      }),
    ),
  }),
} as const;

const insightRoute = {
  summary: 'The assets on which an insight holds',
  access: 'viewer',
  input: z.object({ insight: z.int(), ...assetPaging }),
  output: z.object({ ...pageLinks, assets: z.array(observedAsset) }),
} as const;

const componentsRoute = {
  summary: 'Software with open CVEs, worst first',
  access: 'viewer',
  input: z.object(paging(['priorityScore', 'count', 'name'])),
  output: z.object({ ...pageLinks, vulnerableComponents: z.array(componentRow) }),
} as const;

const cvesRoute = {
  summary: 'The CVEs that are open on any asset, by priority score',
  access: 'viewer',
  input: z.object({
    ...paging(['priorityScore', 'observationCount', 'cvss', 'epss', 'cveId']),
    knownExploited: z.boolean().optional(),
    certainty: certainty.optional().describe('Count only findings of this certainty'),
  }),
  output: z.object({ ...pageLinks, cves: z.array(cveRow) }),
} as const;

const observationsRoute = {
  summary: 'The assets on which a CVE is open',
  access: 'viewer',
  input: z.object({ cve: cveId, ...assetPaging }),
  output: z.object({ ...pageLinks, assets: z.array(observedAsset), cveId: z.string(), cwes }),
} as const;

function forVendor<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  route: Route & { access: 'viewer'; input: z.ZodObject<Shape>; output: Output },
) {
  const input: z.ZodObject<Shape> = route.input;
  const output: Output = route.output;
  return {
    summary: `${route.summary}, for a vendor`,
    access: 'viewer',
    input: input.extend({ vendor: vendorId }),
    output,
  } as const;
}

export const attackSurfaceRoutes = defineRoutes({
  'GET /pt/v2/attack-surface': {
    summary: 'How many observations your organization has at each priority',
    access: 'viewer',
    input: nothing,
    output: surface,
  },
  'GET /pt/v2/attack-surface/third-party': {
    summary: 'Your vendors, and how many observations each has',
    access: 'viewer',
    input: z.object(paging(['name'], { order: 'asc' })),
    output: z.object({ ...pageLinks, vendors: z.array(surface) }),
  },
  'GET /pt/v2/attack-surface/third-party/:vendor': {
    summary: 'How many observations a vendor has at each priority',
    description:
      'Vendor 0 is your own organization. An observation is one insight on one asset. In links ' +
      'to insights, `groupBy` and `segmentBy` are ignored.',
    access: 'viewer',
    input: z.object({ vendor: vendorId }),
    output: surface,
  },
  'GET /pt/v2/attack-surface/priority/:level': priorityRoute,
  'GET /pt/v2/attack-surface/third-party/:vendor/priority/:level': forVendor(priorityRoute),
  'GET /pt/v2/attack-surface/insight/:insight': insightRoute,
  'GET /pt/v2/attack-surface/third-party/:vendor/insight/:insight': forVendor(insightRoute),
  'GET /pt/v2/attack-surface/vuln-intel/components': componentsRoute,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/components': forVendor(componentsRoute),
  'GET /pt/v2/attack-surface/vuln-intel/cves': cvesRoute,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves': forVendor(cvesRoute),
  'GET /pt/v2/attack-surface/vuln-intel/cves/:cve/observations': observationsRoute,
  'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves/:cve/observations':
    forVendor(observationsRoute),
});
