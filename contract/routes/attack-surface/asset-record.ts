import { z } from 'zod';
import {
  brandRecord,
  organizationRecord,
  tagRecord,
} from '#contract/routes/workspace/workspace.ts';
import {
  ASSET_PRIORITIES,
  ASSET_STATES,
  ASSET_TYPES,
  REMOVED_STATES,
  TIMED_FIELDS,
  type TimedField,
} from '#contract/terms/inventory.ts';

const time = z.int().describe('Epoch milliseconds');
const timed = z.looseObject({
  firstSeen: time,
  lastSeen: time,
  recent: z.boolean(),
  current: z.boolean(),
});
const timedValues = z
  .array(timed.extend({ value: z.union([z.string(), z.number(), z.boolean()]) }))
  .optional();
const timedFields = Object.fromEntries(
  Object.keys(TIMED_FIELDS).map((field) => [field, timedValues]),
) as Record<TimedField, typeof timedValues>;

export function inventoryPage<Row extends z.ZodType>(row: Row) {
  return z.object({
    content: z.array(row),
    totalElements: z.int(),
    totalPages: z.int(),
    number: z.int(),
    size: z.int(),
    numberOfElements: z.int(),
    first: z.boolean(),
    last: z.boolean(),
  });
}

const party = z.record(z.string(), z.string());
const certificate = {
  sha1: z.string().nullable(),
  id: z.string(),
  subject: party,
  issuer: party,
  subjectAlternativeNames: z.array(z.string()),
  notBefore: time.nullable(),
  notAfter: time.nullable(),
};
const component = timed.extend({
  webComponentName: z.string(),
  webComponentVersion: z.string(),
  cves: z.array(
    z.object({ name: z.string(), cvssScore: z.number().nullable(), cweID: z.string() }),
  ),
});
const service = timed.extend({
  port: z.int(),
  protocol: z.string(),
  scheme: z.string(),
  webComponents: z.array(component),
});

const details = z
  .looseObject({
    firstSeen: time,
    lastSeen: time,
    ...timedFields,
    ...z.object(certificate).partial().shape,
    services: z.array(service).optional(),
    webComponents: z.array(component).optional(),
    sslCerts: z.array(timed.extend(certificate)).optional(),
  })
  .describe('What is known of it. The fields depend on its type.');
export type AssetDetails = z.output<typeof details>;

const contact = z.looseObject({ email: z.string().nullable(), name: z.string() }).nullable();
export const dataPage = inventoryPage(z.record(z.string(), z.unknown()));

export const assetRecord = z.object({
  id: z.int(),
  uuid: z.string(),
  name: z.string(),
  type: z.enum(ASSET_TYPES),
  label: z.string(),
  description: z.string(),
  firstSeen: time,
  lastSeen: time,
  seen: z
    .boolean()
    .describe('If false, no stored data mentions it, and both times are when it was listed'),
  createdAt: time,
  updatedAt: time,
  state: z.enum(ASSET_STATES),
  removedState: z.enum(REMOVED_STATES).optional(),
  priority: z.enum(ASSET_PRIORITIES),
  confidence: z.string(),
  reason: z.string().describe('Why it is listed'),
  autoConfirmed: z.boolean(),
  decided: z.boolean().describe('A person set its state, so discovery leaves that alone'),
  keystone: z.boolean().describe('It is a seed'),
  wildcard: z.boolean(),
  internal: z.boolean(),
  enterprise: z.boolean(),
  hostExcluded: z.boolean(),
  vendor: z.int().describe('0 for your own assets'),
  ports: z.array(z.int()),
  components: z.array(z.string()),
  tags: z.array(tagRecord),
  brands: z.array(brandRecord),
  organizations: z.array(organizationRecord),
  primaryContact: contact,
  secondaryContact: contact,
  externalID: z.string().optional(),
  externalMetadata: z.string().optional(),
  note: z.string().optional(),
  asset: details,
});
export type AssetRecord = z.output<typeof assetRecord>;

const historyEntry = z.object({
  changedBy: z.string(),
  property: z.string(),
  updatedAt: time,
  reason: z.string().optional(),
  oldValue: z.string().optional(),
  newValue: z.string().optional(),
  added: z.string().optional(),
  removed: z.string().optional(),
});

export const fullAssetRecord = assetRecord.extend({
  history: z.array(historyEntry).describe('Newest first'),
  auditTrail: z
    .array(
      z.object({
        name: z.string(),
        type: z.enum(ASSET_TYPES),
        description: z.string(),
        uuid: z.string(),
      }),
    )
    .describe('The assets that led to it, from its seed down'),
  discoveryRun: z
    .object({
      discoveryRunID: z.int(),
      workspaceID: z.int(),
      runType: z.string(),
      userID: z.int(),
      runDate: time,
      assetType: z.null(),
      fullName: z.string(),
    })
    .optional(),
  data: z.record(z.string(), dataPage),
  _meta: z.object({ labels: z.record(z.string(), z.string()) }),
});
export type FullAssetRecord = z.output<typeof fullAssetRecord>;
