import { z } from 'zod';
import { day, startTime } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { ASSET_STATES, ASSET_TYPES, REMOVED_STATES } from '#contract/terms/inventory.ts';
import { assetType, inAnyCase, paged } from './asset-fields.ts';
import { assetRecord, inventoryPage } from './asset-record.ts';
import { vendorChoice as vendor } from './seeds.ts';

const DELTA_RANGES = [1, 7, 30, 90, 365];
const deltaRange = z
  .int()
  .refine((days) => DELTA_RANGES.includes(days), `must be one of ${DELTA_RANGES.join(', ')} days`);
const deltaInput = z.object({
  vendor,
  date: startTime.optional().describe('The last day; today if left out'),
  brand: z.string().optional(),
  organization: z.string().optional(),
  tag: z.string().optional(),
});
const delta = assetRecord
  .pick({
    name: true,
    type: true,
    description: true,
    priority: true,
    autoConfirmed: true,
    enterprise: true,
    hostExcluded: true,
    keystone: true,
  })
  .extend({
    id: z.int(),
    uuid: z.string().nullable().describe('Null once the asset is no longer listed'),
    state: z.enum(ASSET_STATES),
    removedState: z.enum(REMOVED_STATES).optional(),
    runDate: day,
    measure: z.string(),
    reason: z.string().nullable(),
    changedBy: z.string(),
  });
export type Delta = z.output<typeof delta>;
const movement = { added: z.int(), removed: z.int(), count: z.int() };

export const deltaRoutes = defineRoutes({
  'GET /v1/globalinventory/deltas': {
    summary: 'The assets added, removed or changed in a period',
    description: 'Assets count in every state but dismissed and archived.',
    access: 'viewer',
    input: deltaInput.extend({
      ...paged,
      type: assetType.optional(),
      range: deltaRange.default(1),
      measure: inAnyCase(['ADDED', 'REMOVED', 'CHANGED']).default('ADDED'),
      filter: z.string().max(253).optional().describe('Text that the name contains'),
    }),
    output: inventoryPage(delta),
  },
  'GET /v1/globalinventory/deltas/summary': {
    summary: 'How many assets of each type were added, removed and changed',
    access: 'viewer',
    input: deltaInput.extend({ range: deltaRange.optional() }),
    output: z.array(
      z.object({
        runDate: day,
        deltas: z.array(
          z.object({
            type: z.enum(ASSET_TYPES),
            aggregations: z.array(
              z.object({ ...movement, range: z.int(), changed: z.int(), difference: z.int() }),
            ),
          }),
        ),
      }),
    ),
  },
  'GET /api/v1/inventory/changes': {
    summary: 'Additions, removals and the size of the inventory, day by day',
    access: 'viewer',
    input: z.object({ vendor, range: deltaRange.default(30) }),
    output: z.array(z.object({ day, ...movement })),
  },
});
