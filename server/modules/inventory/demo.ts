import { OWN, type VendorTier } from '#contract/inventory.ts';
import type { DemoPart } from '#server/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/demo/demo.ts';
import { company, suppliers } from '#server/demo/story.ts';
import { requestDiscovery } from './inventories.ts';
import { addSeeds, readSeeds } from './seeds.ts';
import { createVendor, deleteVendor, vendorNamed } from './vendors.ts';

const RELATIONSHIPS: Record<string, { tier: VendorTier; owner: string }> = {
  'Nimbus Hosting': { tier: 'critical', owner: 'IT Operations' },
  'Tally Payroll': { tier: 'critical', owner: 'Finance' },
  'Quayside Customs': { tier: 'important', owner: 'Logistics' },
  'Beacon Helpdesk': { tier: 'standard', owner: 'Customer Support' },
};

export const inventoryDemo: DemoPart = {
  async seed({ workspace }, { tenantId }) {
    const author = { tenantId, username: DEMO_AUTHOR };
    await workspace.transaction().execute(async (db) => {
      const seeds = readSeeds([company.domain, company.block, `AS${company.asn}`], 'seeds');
      await addSeeds(db, author, { tenantId, vendorId: OWN }, seeds);
      for (const { name, domain } of suppliers) {
        if (await vendorNamed(db, tenantId, name)) continue;
        await createVendor(db, author, {
          name,
          ...RELATIONSHIPS[name],
          seeds: readSeeds([domain], 'seeds'),
        });
      }
    });
  },

  async remove({ workspace }, tenantId) {
    const made = { tenantId, createdBy: DEMO_AUTHOR };
    await workspace.transaction().execute(async (db) => {
      const vendors = await db
        .selectFrom('vendors')
        .select('id')
        .where((where) => where.and(made))
        .execute();
      for (const { id } of vendors) await deleteVendor(db, { tenantId, username: DEMO_AUTHOR }, id);
      await db
        .deleteFrom('seeds')
        .where((where) => where.and(made))
        .execute();
      await requestDiscovery(db, { tenantId, vendorId: OWN });
    });
  },
};
