import { z } from 'zod';
import {
  bulk,
  endTime,
  isoTime,
  pageOf,
  paging,
  startTime,
  success,
  timeRange,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { DECISIONS, FINDING_STATUSES } from '#contract/terms/findings.ts';
import { ASSET_PRIORITIES } from '#contract/terms/inventory.ts';
import { certainty, cveId, priority, vendorId } from './attack-surface.ts';
import { asset, byPriority, vendor } from './surfaces.ts';

const status = z.enum(FINDING_STATUSES);

const reach = z
  .object({
    summary: z.string().describe('All of it in a sentence'),
    exposedSince: isoTime,
    at: isoTime,
    address: z.string(),
    port: z.int(),
    actor: z.string().nullable(),
    newName: z
      .string()
      .nullable()
      .describe('Contacted soon after, and never before by any machine'),
  })
  .nullable()
  .describe('A listed address has reached the service since the flaw was there');

const finding = z.object({
  id: z.int(),
  asset,
  insight: z.int(),
  priority,
  title: z.string(),
  cve: z.string().nullable(),
  component: z.string().nullable().describe('The software that has the CVE'),
  score: z.int().nullable(),
  knownExploited: z.boolean(),
  certainty,
  fix: z.string(),
  fixedIn: z.string().nullable(),
  reach,
  status,
  owner: z.string().nullable(),
  firstSeen: isoTime,
  lastSeen: isoTime,
  stale: z.boolean(),
  raisedAt: isoTime,
  dueAt: isoTime,
  closedAt: isoTime.nullable(),
  history: z
    .array(
      z.object({
        event: z.enum(['opened', 'fixed', 'reopened']),
        at: isoTime,
        by: z.string().nullable().describe('Who marked it fixed; null if a scan showed it'),
      }),
    )
    .describe('Oldest first, by the times of the scans'),
  notInLatestScan: z
    .object({ at: isoTime, reason: z.string().describe('Why that scan proves no fix') })
    .nullable(),
  evidence: z.array(
    z.object({
      detail: z.string(),
      note: z.string().nullable(),
      source: z.string(),
      lastSeen: isoTime,
    }),
  ),
  decision: z
    .object({
      kind: z.enum(DECISIONS),
      reason: z.string().nullable(),
      by: z.string(),
      at: isoTime,
      expiresAt: isoTime.nullable(),
    })
    .nullable()
    .describe('On an open finding, one that has run out or was contradicted by later evidence'),
});
export type Finding = z.output<typeof finding>;

const group = z.object({
  asset,
  priority,
  findings: z.int(),
  examples: z.array(z.string()).describe('The titles of the first few'),
  detail: z.string().describe('The evidence for the first'),
  criticality: z.enum(ASSET_PRIORITIES).describe('The priority of the asset in the inventory'),
  reach,
  score: z.int().nullable(),
  knownExploited: z.boolean(),
  certainty,
  owner: z.string().nullable(),
  firstSeen: isoTime,
  lastSeen: isoTime,
  stale: z.boolean(),
  dueAt: isoTime,
});
export type FindingGroup = z.output<typeof group>;
const observation = group.extend({ insight: z.int() });
export type Observation = z.output<typeof observation>;
export const fix = group.extend({
  fix: z.string(),
  upgradeTo: z.string().nullable().describe('The first version that mends all its findings'),
  upgradePast: z.string().nullable().describe('The last affected one, where no record names that'),
});
export type Fix = z.output<typeof fix>;

const target = z.union([
  z.object({ finding: z.int() }),
  z.object({ asset: z.string(), insight: z.int() }).describe('Its open findings'),
  z.object({ asset: z.string(), fix: z.string() }).describe('Its open findings'),
  z
    .object({ notInLatestScan: z.literal(true), vendor: vendorId.optional() })
    .describe('Every open finding that is not in the latest scan'),
]);
export type TriageTarget = z.output<typeof target>;

const groupPaging = paging(['urgency', 'asset', 'findings', 'lastSeen', 'firstSeen', 'dueAt']);

export const findingRoutes = defineRoutes({
  'GET /api/v1/attack-surface/observations': {
    summary: 'Each asset on which an insight holds',
    access: 'viewer',
    input: z.object({
      vendor,
      insight: z.int().optional(),
      priority: priority.optional(),
      ...groupPaging,
    }),
    output: pageOf(observation),
  },
  'GET /api/v1/attack-surface/fixes': {
    summary: 'Open findings, grouped by the task that mends them',
    access: 'viewer',
    input: z.object({
      vendor,
      priority: priority.optional(),
      overdue: z.boolean().optional(),
      owner: z.string().optional(),
      mine: z.boolean().optional().describe('Only those of the caller and of their teams'),
      component: z.string().optional().describe('Fixes for this vulnerable component'),
      ...groupPaging,
    }),
    output: pageOf(fix),
  },
  'GET /api/v1/attack-surface/findings': {
    summary: 'Findings with their evidence and triage',
    access: 'viewer',
    input: z.object({
      vendor,
      status: z.array(status).optional().describe('Open ones, unless `change` is given'),
      insight: z.int().optional(),
      priority: priority.optional(),
      certainty: certainty.optional(),
      cve: cveId.optional(),
      asset: z.string().optional().describe('Its uuid or name'),
      fix: z.string().optional(),
      notInLatestScan: z.boolean().optional(),
      change: z
        .enum(['new', 'fixed'])
        .optional()
        .describe('Raised, or fixed or closed, between `start` and `end`'),
      ...timeRange,
      ...paging(['urgency', 'asset', 'title', 'lastSeen', 'raisedAt']),
    }),
    output: pageOf(finding),
  },
  'GET /api/v1/attack-surface/changes': {
    summary: 'How many findings were raised and fixed between two dates',
    access: 'viewer',
    input: z.object({ vendor, start: startTime, end: endTime.optional() }),
    output: z.object({ new: byPriority, fixed: byPriority }),
  },
  'POST /api/v1/attack-surface/triage': {
    summary: 'Dismiss, accept, assign, mark fixed or restore findings',
    access: 'analyst',
    input: z.object({
      targets: bulk(target),
      action: z.enum(['dismiss', 'accept', 'fix', 'restore', 'assign']),
      reason: z.string().trim().max(2000).optional().describe('Needed to dismiss or accept'),
      expires: endTime.optional().describe('When a dismissal or an acceptance runs out'),
      owner: z
        .string()
        .trim()
        .max(200)
        .optional()
        .describe('A member or a team. Leave it out to unassign'),
    }),
    output: success.extend({ findings: z.int() }),
  },
});
