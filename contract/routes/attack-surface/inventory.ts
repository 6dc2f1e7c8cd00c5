import { z } from 'zod';
import { editedFrom, bulk, nothing, sortOrder, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import {
  brandRecord,
  organizationRecord,
  tagRecord,
} from '#contract/routes/workspace/workspace.ts';
import { ASSET_STATES, ASSET_TYPES } from '#contract/terms/inventory.ts';
import { assetType, inAnyCase, MOST_ASSETS_A_PAGE, paged, size } from './asset-fields.ts';
import { assetRecord, dataPage, fullAssetRecord, inventoryPage } from './asset-record.ts';
import { deltaRoutes } from './deltas.ts';
import { vendorChoice as vendor } from './seeds.ts';
import { importOutcome, tableFileName } from './vendors.ts';

const recent = z.boolean().default(false).describe('Keep only details seen in the last 30 days');
const filters = z
  .unknown()
  .optional()
  .describe('{name, operator, value}, or {condition: AND or OR, value: [filters]}');
const named = { type: assetType, name: z.string().max(8192), vendor };
const givenAssets = bulk(
  z.object({ name: z.coerce.string().max(8192), type: z.string().optional() }),
);

const property = z.object({
  name: z.string(),
  value: z.unknown().optional(),
  action: inAnyCase(['ADD', 'REMOVE', 'UPDATE']).optional(),
});
export type Property = z.output<typeof property>;

const edit = {
  vendor,
  properties: z.array(property).max(100).default([]),
  targetAssetTypes: z
    .array(assetType)
    .default([])
    .describe('Also edit their connected assets of these types'),
  failOnError: z.boolean().default(true).describe('If false, assets at fault are skipped'),
};
const editOutcome = z.object({
  asynchronous: z.boolean(),
  identifier: z.string(),
  added: z.null(),
  updated: z.int(),
});

const facet = z.object({
  name: z.string(),
  values: z.array(z.object({ value: z.string(), count: z.int() })),
});
export type Facet = z.output<typeof facet>;

const assetList = { mark: z.string().nullable(), facets: z.array(facet) };
const searchInput = z.object({
  vendor,
  ...paged,
  mark: z
    .string()
    .optional()
    .describe('A cursor, in place of page: * at first, then the mark of each reply'),
  sort: z
    .enum(['name', 'type', 'state', 'priority', 'confidence', 'firstSeen', 'lastSeen'])
    .default('name'),
  order: sortOrder.default('asc'),
  idsOnly: z.boolean().default(false),
  brief: z.boolean().default(false).describe('Leave out the details of each asset'),
  recent,
  filters,
  query: z.unknown().optional().describe('Text that the name contains, or filters'),
  savedSearchID: z.int().optional(),
  savedSearchName: z.string().optional(),
});
const searchOutput = inventoryPage(
  z.union([assetRecord, assetRecord.pick({ id: true, uuid: true, name: true, type: true })]),
).extend(assetList);

const savedSearch = z.object({
  savedSearchID: z.int(),
  savedSearchName: z.string(),
  globalSearch: z.boolean(),
  workspaceSearch: z.boolean(),
  filters,
});

const task = z.object({
  key: z.object({ workspaceID: z.int(), uuid: z.string() }),
  taskClass: z.string(),
  taskName: z.string(),
  userID: z.int(),
  startedAt: z.int(),
  completedAt: z.int(),
  lastPolledAt: z.null(),
  polling: z.boolean(),
  state: z.enum(['COMPLETE', 'WARNING']),
  phase: z.string(),
  reason: z.string().nullable(),
  data: z.looseObject({ estimated: z.int(), totalUpdates: z.int(), progress: z.int() }),
});
export type TaskRecord = z.output<typeof task>;

export const inventoryRoutes = defineRoutes({
  'POST /v1/globalinventory/search': {
    summary: 'Search the assets, with counts by facet',
    description:
      'Filters name `type`, `name`, `state`, `removedState`, `priority`, `tag`, `brand`, ' +
      '`organization`, `firstSeen`, `lastSeen`, `createdAt`, `updatedAt`, `port` (open now), ' +
      '`component` or `webComponentName`, `sslCertExpiration`, `selfSigned`, `internal`, ' +
      '`keystone`, `enterprise`, `externalID` or `uuid`. `MATCHES` is `CONTAINS` unless the ' +
      'value holds `*`. `Expires60` means in 30 to 60 days. A cursor walks in the order of ids.',
    access: 'viewer',
    input: searchInput,
    output: searchOutput,
  },
  'GET /v1/globalinventory/search': {
    summary: 'Run a saved search',
    access: 'viewer',
    input: searchInput,
    output: searchOutput,
  },
  'GET /v1/globalinventory/savedsearches': {
    summary: 'The saved searches',
    access: 'viewer',
    input: nothing,
    output: z.array(savedSearch),
  },
  'POST /api/v1/inventory/saved-searches': {
    summary: 'Save a search, replacing any of that name',
    access: 'analyst',
    input: z.object({ name: z.string().trim().min(1, 'Enter a name').max(100), filters }),
    output: savedSearch,
  },
  'DELETE /api/v1/inventory/saved-searches/:id': {
    summary: 'Delete a saved search',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: success,
  },
  'GET /v1/globalinventory/assets/id/:uuid': {
    summary: 'One asset, with its history and the chain from its seed',
    access: 'viewer',
    input: z.object({ uuid: z.string(), size, recent }),
    output: fullAssetRecord,
  },
  'GET /v1/globalinventory/assets/:type': {
    summary: 'One asset, by type and name',
    description:
      '`global` is ignored. A component’s `cves` are those of the asset’s findings. Always ' +
      'empty, 0 or false: `count`, `headers`, `resourceUrls`, `reputations`, `location`, ' +
      '`alexaRank`, `parkedDomain`, `whoisId`, `registrarIanaIds`, `orgIds`, `hostExcluded`, ' +
      '`miniCrawls`, and a page’s response codes, times, types, languages and policies. ' +
      '`hostCore` has no scores.',
    access: 'viewer',
    input: z.object({ ...named, size, recent }),
    output: fullAssetRecord,
  },
  'GET /v1/globalinventory/assets/:type/connected': {
    summary: 'The assets connected to one, a page for each type',
    access: 'viewer',
    input: z.object({ ...named, ...paged }),
    output: z.record(
      z.enum(ASSET_TYPES),
      inventoryPage(assetRecord.extend({ organization: z.array(organizationRecord) })).extend(
        assetList,
      ),
    ),
  },
  'GET /v1/globalinventory/assets/:type/:set': {
    summary: 'What was seen on an asset',
    description: '`cves` is always empty in `webComponents`.',
    access: 'viewer',
    input: z.object({
      ...named,
      ...paged,
      recent,
      set: z.enum([
        'attributes',
        'cookies',
        'hostPairs',
        'sslCerts',
        'webComponents',
        'miniCrawls',
      ]),
    }),
    output: dataPage,
  },
  'POST /v1/globalinventory/assets/bulk': {
    summary: 'Several assets by name. Those not in the inventory are left out.',
    access: 'viewer',
    input: z.object({ vendor, recent, assets: givenAssets.max(MOST_ASSETS_A_PAGE) }),
    output: z.array(assetRecord),
  },
  'POST /v1/globalinventory/assets/add': {
    summary: 'Add assets, as candidates unless confirmed',
    access: 'analyst',
    input: z.object({ ...edit, assets: givenAssets, confirm: z.boolean().default(false) }),
    output: editOutcome,
  },
  'POST /v1/globalinventory/update': {
    summary: 'Edit some assets, or all that match a query',
    description:
      'The property `decided`, set to false, hands an asset’s state back to discovery. On ' +
      'labels, no action means `ADD`, and `UPDATE` replaces.',
    access: 'analyst',
    aliases: ['POST /v1/globalinventory/assets/update'],
    inputAliases: { filters: 'query' },
    input: z.object({
      ...edit,
      assets: givenAssets.optional(),
      query: filters,
      ...editedFrom({ note: z.string(), primaryContact: z.string(), externalID: z.string() }),
    }),
    output: editOutcome,
  },
  'POST /api/v1/inventory/import': {
    summary: 'Add assets from a list, a CSV or an xlsx file',
    access: 'analyst',
    upload: true,
    input: z.object({
      vendor,
      file: tableFileName,
      state: z
        .enum(ASSET_STATES)
        .default('CONFIRMED')
        .describe('For new assets whose row gives none'),
    }),
    output: importOutcome,
  },
  'GET /v1/globalinventory/task/:id': {
    summary: 'The outcome of an addition or an edit',
    access: 'viewer',
    input: z.object({ id: z.string() }),
    output: task,
  },
  'GET /v1/globalinventory/tasks': {
    summary: 'The latest additions and edits',
    access: 'viewer',
    input: nothing,
    output: z.array(task),
  },
  'POST /v1/globalinventory/task/:id/cancel': {
    summary: 'Changes nothing: a task has ended by the time that its id is known',
    access: 'analyst',
    input: z.object({ id: z.string() }),
    output: task,
  },
  ...deltaRoutes,
  'GET /api/v1/inventory/find': {
    summary: 'A few assets of your own or of any vendor, by their name or a part of it',
    access: 'viewer',
    input: z.object({
      query: z.string().trim().min(1).max(8192),
      exact: z.boolean().default(false),
    }),
    output: z.array(assetRecord.extend({ vendorName: z.string().nullable() })),
  },
  'GET /v1/globalinventory/tags': {
    summary: 'The tags that assets can carry',
    access: 'viewer',
    input: nothing,
    output: z.array(tagRecord),
  },
  'GET /v1/globalinventory/brands': {
    summary: 'The brands that assets can carry',
    access: 'viewer',
    input: nothing,
    output: z.array(brandRecord),
  },
  'GET /v1/globalinventory/organizations': {
    summary: 'The business units that assets can carry',
    access: 'viewer',
    input: nothing,
    output: z.array(organizationRecord),
  },
});
