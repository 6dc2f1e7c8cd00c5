import { z } from 'zod';
import { isoTime, pageOf, paging, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { ASSET_TYPES } from '#contract/terms/inventory.ts';

export const vendorChoice = z
  .int()
  .min(0)
  .optional()
  .describe('A vendor’s id; your own assets if left out');

export const seedValues = z
  .array(z.string().trim().max(2048))
  .min(1, 'Enter at least one domain')
  .max(1000)
  .describe('Domains, hosts, addresses, blocks, AS numbers, e-mail addresses or "org: Name"');

const seed = z.object({
  id: z.int(),
  type: z.enum([...ASSET_TYPES, 'ORGANIZATION']),
  name: z.string(),
  asset: z.string().nullable().describe('The uuid of its asset'),
  createdBy: z.string(),
  createdAt: isoTime,
});
export type SeedRecord = z.output<typeof seed>;

export const seedRoutes = defineRoutes({
  'GET /api/v1/inventory/seeds': {
    summary: 'The seeds of an inventory, or its exclusions',
    access: 'viewer',
    input: z.object({
      vendor: vendorChoice,
      excluded: z.boolean().default(false),
      ...paging(['name', 'type', 'createdAt'], { order: 'asc' }),
    }),
    output: pageOf(seed),
  },
  'POST /api/v1/inventory/seeds': {
    summary: 'Add seeds or exclusions: all of them, or none',
    access: 'analyst',
    input: z.object({
      vendor: vendorChoice,
      values: seedValues,
      excluded: z.boolean().default(false),
    }),
    output: success,
  },
  'GET /api/v1/inventory/seeds/:id/assets': {
    summary: 'What a seed brought in, and so what removing it may take away',
    access: 'viewer',
    input: z.object({ id: z.int() }),
    output: z.object({
      removed: z.array(z.object({ type: z.enum(ASSET_TYPES), count: z.int() })),
      kept: z.int().describe('Assets that stay, because someone edited them'),
    }),
  },
  'DELETE /api/v1/inventory/seeds/:id': {
    summary: 'Remove a seed or an exclusion',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: success,
  },
  'GET /api/v1/inventory/status': {
    summary: 'The size of an inventory, and whether discovery is at work',
    access: 'viewer',
    input: z.object({ vendor: vendorChoice }),
    output: z.object({
      approved: z.int(),
      toReview: z.int(),
      discovering: z.boolean(),
      discoveredAt: isoTime.nullable(),
      archiveAfterDays: z.int().nullable(),
    }),
  },
  'PUT /api/v1/inventory/archiving': {
    summary: 'Archive discovered assets that go unseen for so many days, or never',
    access: 'analyst',
    input: z.object({ afterDays: z.int().min(1).max(3650).nullable() }),
    output: success,
  },
});
