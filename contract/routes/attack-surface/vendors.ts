import { z } from 'zod';
import { pageOf, paging, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { VENDOR_TIERS } from '#contract/terms/inventory.ts';
import { seedValues } from './seeds.ts';

const tier = z.enum(VENDOR_TIERS);
const vendorFields = z.object({
  name: z.string().trim().min(1, 'Enter a name').max(100),
  tier: tier.optional(),
  owner: z.string().trim().max(100).optional(),
});

const vendor = z.object({
  id: z.int(),
  name: z.string(),
  tier,
  owner: z.string(),
  seeds: z.array(z.string()),
  assets: z.int(),
  candidates: z.int(),
});
export type VendorRecord = z.output<typeof vendor>;

export const importOutcome = z.object({
  added: z.int(),
  updated: z.int(),
  rejected: z.array(z.object({ position: z.string(), message: z.string() })),
});
export type ImportOutcome = z.output<typeof importOutcome>;

export const tableFileName = z.string().max(255).default('The file');

export const vendorRoutes = defineRoutes({
  'GET /api/v1/vendors': {
    summary: 'The vendors, with their seeds and the number of their assets',
    access: 'viewer',
    input: z.object({
      tier: tier.optional(),
      ...paging(['name', 'tier', 'owner', 'assets', 'candidates'], { order: 'asc' }),
    }),
    output: pageOf(vendor),
  },
  'POST /api/v1/vendors': {
    summary: 'Add a vendor from its domains',
    access: 'analyst',
    input: vendorFields.extend({ seeds: seedValues }),
    output: z.object({ id: z.int() }),
  },
  'PUT /api/v1/vendors/:id': {
    summary: 'Change a vendor’s name, tier or owner',
    access: 'analyst',
    input: vendorFields.partial().extend({ id: z.int() }),
    output: success,
  },
  'DELETE /api/v1/vendors/:id': {
    summary: 'Delete a vendor with its seeds and assets',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: success,
  },
  'POST /api/v1/vendors/import': {
    summary: 'Add or update vendors from a CSV or xlsx file',
    access: 'analyst',
    upload: true,
    input: z.object({ file: tableFileName }),
    output: importOutcome,
  },
});
