import { weighedBy, weighRows } from '#server/platform/heavy/weigh.ts';
import type { Call, Module } from '#server/platform/module.ts';
import { deltaHandlers } from './deltas.ts';
import { inventoryDemo } from './demo.ts';
import { discovery } from './discovery/follower.ts';
import { editHandlers } from './edits/handlers.ts';
import { labelUses } from './labels.ts';
import { modelHandlers } from './model/handlers.ts';
import { searchHandlers } from './search/handlers.ts';
import { seedHandlers } from './seed-handlers.ts';
import { inventoryMigration } from './tables.ts';
import { vendorHandlers } from './vendor-handlers.ts';

function scanOfAssets({ services, caller }: Call<unknown>): Promise<void> {
  const assets = services.workspace.selectFrom('assets').where('tenantId', '=', caller.tenantId);
  return weighRows(services, 'scanned', assets);
}

export const inventoryModule: Module = {
  movable: true,
  migrations: [inventoryMigration],
  handlers: {
    ...seedHandlers,
    ...vendorHandlers,
    ...weighedBy(scanOfAssets, { ...searchHandlers, ...deltaHandlers }),
    ...modelHandlers,
    ...editHandlers,
  },
  followers: [discovery],
  labelUses,
  demo: inventoryDemo,
};
