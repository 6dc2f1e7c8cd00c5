import { z } from 'zod';
import { day, isoTime, nothing, pageOf, paging, success, timeRange } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { STANDINGS } from '#contract/terms/coverage.ts';
import { OWN_SURFACE } from '#contract/terms/findings.ts';
import { cveId, priority, vendorId } from './attack-surface.ts';
import { coverage } from './cves.ts';

export const vendor = vendorId.default(OWN_SURFACE);
export const byPriority = z.object({ high: z.int(), medium: z.int(), low: z.int() });
export const asset = z.object({ uuid: z.string(), name: z.string(), type: z.string() });

const surfaceSummary = z.object({
  id: z.int().describe('0 for your own organization'),
  name: z.string(),
  tier: z.string().nullable(),
  owner: z.string().nullable(),
  assets: z.int().describe('The confirmed domains, hosts and addresses that were evaluated'),
  evidenceAt: isoTime.nullable().describe('The newest evidence about any of them'),
  scannedAt: isoTime.nullable().describe('The newest from a scan of ports or software'),
  coverage,
  standing: z.enum(STANDINGS),
  checks: z.object({ withData: z.int(), total: z.int() }),
  observations: byPriority,
  insights: z.array(
    z.object({
      id: z.int(),
      observations: z.int(),
      checkedAssets: z.int().describe('0 means "not checked"'),
    }),
  ),
});
export type SurfaceSummary = z.output<typeof surfaceSummary>;

const insight = z.object({
  id: z.int(),
  name: z.string(),
  priority,
  description: z.string().describe('Markdown'),
  remediation: z.string().describe('Markdown'),
  needs: z.string().describe('The data without which it is not checked'),
});
export type InsightInfo = z.output<typeof insight>;

const unknownVersion = z.object({ asset, product: z.string(), lastSeen: isoTime });
export type UnknownVersion = z.output<typeof unknownVersion>;

const checkedAsset = surfaceSummary
  .pick({ evidenceAt: true, scannedAt: true })
  .extend({ asset, checks: z.int().describe('How many insights had data') });
export type CheckedAsset = z.output<typeof checkedAsset>;

export const surfaceRoutes = defineRoutes({
  'GET /api/v1/attack-surface/insights': {
    summary: 'The catalogue of insights',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.array(insight) }),
  },
  'GET /api/v1/attack-surface/summary': {
    summary: 'Observations by insight, what could be checked, and daily totals',
    access: 'viewer',
    input: z.object({ vendor, ...timeRange }),
    output: surfaceSummary.extend({
      includeInternal: z.boolean(),
      fixes: z.int(),
      overdue: z.int(),
      unknownVersions: z.int(),
      unknownProducts: z.int().describe('Software that is no product of the stored CVE data'),
      trend: z.array(byPriority.extend({ day })).describe('Days with no record are left out'),
    }),
  },
  'GET /api/v1/attack-surface/vendors': {
    summary: 'Every vendor, with what is known of it and how much could be checked',
    access: 'viewer',
    input: nothing,
    output: pageOf(surfaceSummary),
  },
  'GET /api/v1/attack-surface/assets': {
    summary: 'The assets that were evaluated, and how much is known of each',
    access: 'viewer',
    input: z.object({
      vendor,
      insight: z.int().min(100).optional().describe('Only those that had the data for it'),
      ...paging(['asset', 'scannedAt'], { order: 'asc' }),
    }),
    output: pageOf(checkedAsset),
  },
  'GET /api/v1/attack-surface/unknown-versions': {
    summary: 'Assets that run a product with known CVEs at a version that could not be seen',
    access: 'viewer',
    input: z.object({
      vendor,
      cve: cveId.optional(),
      ...paging(['asset', 'product', 'lastSeen'], { order: 'asc' }),
    }),
    output: pageOf(unknownVersion),
  },
  'GET /api/v1/attack-surface/unknown-products': {
    summary: 'Software that was not checked, because it is no product of the stored CVE data',
    access: 'viewer',
    input: z.object({ vendor, ...paging(['asset', 'product', 'lastSeen'], { order: 'asc' }) }),
    output: pageOf(unknownVersion),
  },
  'PUT /api/v1/attack-surface/settings': {
    summary: 'Choose whether internal assets count',
    access: 'analyst',
    input: z.object({ includeInternal: z.boolean() }),
    output: success,
  },
});
