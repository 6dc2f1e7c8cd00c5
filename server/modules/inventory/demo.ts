import { type RawBuilder, sql } from 'kysely';
import type { Property } from '#contract/routes/attack-surface/inventory.ts';
import { OWN, type VendorTier } from '#contract/terms/inventory.ts';
import { LABEL_KINDS } from '#contract/terms/labels.ts';
import { inventoryFiles, MICROSITES } from '#server/demo/inventory-files.ts';
import { company, daysAgo, suppliers } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { discoverNow } from './discovery/follower.ts';
import { applyEdit } from './edits/apply.ts';
import { findLabel, readEdit } from './edits/properties.ts';
import { DISCOVERY } from './events.ts';
import { requestDiscovery } from './inventories.ts';
import { assetLabels } from './labels.ts';
import { addSeeds, readSeeds } from './seeds.ts';
import type { InventoryRef } from './tables.ts';
import { createVendor, deleteVendor, vendorNamed } from './vendors/vendors.ts';

/** The inventory was started so many days ago. */
const AGE = 120;

const RELATIONSHIPS: Record<string, { tier: VendorTier; owner: string }> = {
  'Nimbus Hosting': { tier: 'critical', owner: 'IT Operations' },
  'Tally Payroll': { tier: 'critical', owner: 'Finance' },
  'Quayside Customs': { tier: 'important', owner: 'Logistics' },
  'Beacon Helpdesk': { tier: 'standard', owner: 'Customer Support' },
};

/** What the team did: how many days ago, to the names that match, and what they set. */
type Step = [days: number, names: RegExp, properties: Record<string, string>];

const APPROVAL: Step = [AGE - 1, /^larkspur-careers\.example$/, { state: 'CONFIRMED' }];
const LATER_STEPS: Step[] = [
  [110, /^([a-z]+\.)?larkspur\.example$/, { brand: company.name, organization: 'IT Operations' }],
  [
    110,
    /^([a-z]+\.)?larkspur-careers\.example$/,
    { brand: 'Larkspur Careers', organization: 'Marketing' },
  ],
  [96, /^(www|portal|sso|api)\.larkspur\.example$/, { tag: 'customer-facing', priority: 'HIGH' }],
  [96, /^(vpn|files)\.larkspur\.example$/, { tag: 'remote-access', priority: 'HIGH' }],
  [96, /^(mail|ns\d)\.larkspur\.example$/, { tag: 'production', priority: 'MEDIUM' }],
  [
    33,
    /^legacy\.larkspur\.example$/,
    { tag: 'legacy', note: 'The old website. Nobody has claimed it.' },
  ],
  [
    10,
    /^staging\.larkspur\.example$/,
    { tag: 'staging', organization: 'Engineering', priority: 'LOW' },
  ],
  [20, /^larkspur-staff-club\.example$/, { state: 'DISMISSED' }],
  [
    40,
    /^harbour-road-haulage\.example$/,
    { state: 'CANDIDATE_INVESTIGATE', note: 'Perhaps from an acquisition.' },
  ],
  ...MICROSITES.filter(([, , , to]) => to > 14).map(([name, , , to]): Step => [
    to - 14,
    new RegExp(`^${name}$`),
    { state: 'ARCHIVED' },
  ]),
];

async function replay(
  db: WorkspaceDb,
  tenantId: number,
  today: number,
  afterId: number,
  steps: Step[],
): Promise<void> {
  const scope = { tenantId, vendorId: OWN };
  const labels = await assetLabels(db, tenantId);
  const assets = await db
    .selectFrom('assets')
    .select(['id', 'name', 'firstSeen'])
    .where((where) => where.and(scope))
    .where('id', '>', afterId)
    .execute();
  const exists = ({ name, value }: Property): boolean =>
    LABEL_KINDS.every((kind) => kind !== name || findLabel(labels, kind, value));
  for (const [days, names, values] of steps) {
    const at = daysAgo(today, days, 14);
    const ids = assets
      .filter(({ name, firstSeen }) => names.test(name) && (firstSeen ?? 0) < at)
      .map(({ id }) => id);
    const properties = Object.entries(values).map(([name, value]) => ({ name, value }));
    await applyEdit(
      db,
      scope,
      { changedBy: DEMO_AUTHOR, at },
      ids,
      readEdit(properties.filter(exists), labels),
    );
  }
}

async function plantSeeds(db: WorkspaceDb, author: Actor): Promise<void> {
  const seeds = readSeeds(
    [company.domain, company.block, company.ipv6Block, `AS${company.asn}`],
    'seeds',
  );
  await addSeeds(db, author, { tenantId: author.tenantId, vendorId: OWN }, seeds);
  for (const { name, domain } of suppliers) {
    if (await vendorNamed(db, author.tenantId, name)) continue;
    await createVendor(db, author, {
      name,
      ...RELATIONSHIPS[name],
      seeds: readSeeds([domain], 'seeds'),
    });
  }
}

/** Dates each asset as if discovery had been running all along: from when it was first seen. */
async function backdate(
  db: WorkspaceDb,
  tenantId: number,
  today: number,
  afterId: number,
): Promise<void> {
  const started = daysAgo(today, AGE, 9);
  const createdAt = sql<number>`case when rule = 'seed' then ${started} else min(createdAt, max(${started}, coalesce(firstSeen, 0))) end`;
  await db
    .updateTable('assets')
    .set({ demo: 1, createdAt })
    .where('tenantId', '=', tenantId)
    .where('id', '>', afterId)
    .execute();
  await db
    .updateTable('assetEvents')
    .set({ at: sql`(select createdAt from assets where assets.id = assetId)` })
    .where('assetId', 'in', demoAssets(tenantId))
    .where((where) => where.or({ measure: 'added', changedBy: DISCOVERY }))
    .execute();
  await db
    .updateTable('seeds')
    .set({ createdAt: started })
    .where((where) => where.and({ tenantId, createdBy: DEMO_AUTHOR }))
    .execute();
}

function demoAssets(tenantId: number): RawBuilder<number> {
  return sql`(select id from assets where tenantId = ${tenantId} and demo = 1)`;
}

/** An inventory that only the demo used goes with it. One that people used is derived afresh. */
async function tidyUp(db: WorkspaceDb, scope: InventoryRef): Promise<void> {
  for (const table of ['seeds', 'assets'] as const) {
    const used = db
      .selectFrom(table)
      .select('id')
      .where((where) => where.and(scope))
      .limit(1);
    if (await used.executeTakeFirst()) return requestDiscovery(db, scope);
  }
  await db
    .deleteFrom('discoveryRuns')
    .where((where) => where.and(scope))
    .execute();
  await db
    .deleteFrom('inventories')
    .where((where) => where.and(scope))
    .where('archiveAfterDays', 'is', null)
    .execute();
}

export const inventoryDemo: DemoPart = {
  files: inventoryFiles,

  async seed(services, { tenantId }, today) {
    const { workspace } = services;
    const newest = await workspace
      .selectFrom('assets')
      .select('id')
      .orderBy('id', 'desc')
      .limit(1)
      .executeTakeFirst();
    const afterId = newest?.id ?? 0;
    await workspace
      .transaction()
      .execute((db) => plantSeeds(db, { tenantId, username: DEMO_AUTHOR }));
    for (const steps of [[APPROVAL], LATER_STEPS]) {
      await discoverNow(services);
      await workspace.transaction().execute((db) => replay(db, tenantId, today, afterId, steps));
    }
    await discoverNow(services);
    await workspace.transaction().execute((db) => backdate(db, tenantId, today, afterId));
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
      await db.deleteFrom('assetEvents').where('assetId', 'in', demoAssets(tenantId)).execute();
      await db.deleteFrom('assets').where('id', 'in', demoAssets(tenantId)).execute();
      await tidyUp(db, { tenantId, vendorId: OWN });
    });
  },
};
