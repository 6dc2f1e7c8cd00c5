import type { Module } from '#server/platform/module.ts';
import { readsOf } from '#server/platform/pool/heavy-routes.ts';
import { deltaHandlers } from './deltas.ts';
import { inventoryDemo } from './demo.ts';
import { discovery } from './discovery/follower.ts';
import { editHandlers } from './edits/handlers.ts';
import { effectsOf } from './import-effects.ts';
import { labelUses } from './labels.ts';
import { modelHandlers } from './model/handlers.ts';
import { searchHandlers } from './search/handlers.ts';
import { renameInSavedSearches } from './search/renamed-labels.ts';
import { seedHandlers } from './seed-handlers.ts';
import { inventoryMigration } from './tables.ts';
import { vendorHandlers } from './vendors/vendor-handlers.ts';

export const inventoryModule: Module = {
  movable: true,
  heavy: [
    {
      routes: [
        ...readsOf({ ...searchHandlers, ...deltaHandlers }),
        'POST /v1/globalinventory/search',
        'GET /v1/globalinventory/assets/:type/connected',
      ],
      workspace: ['assets'],
    },
  ],
  migrations: [inventoryMigration],
  handlers: {
    ...seedHandlers,
    ...vendorHandlers,
    ...searchHandlers,
    ...deltaHandlers,
    ...modelHandlers,
    ...editHandlers,
  },
  followers: [discovery],
  labelUses,
  onLabelsRenamed: renameInSavedSearches,
  effectsOf,
  demo: inventoryDemo,
};
