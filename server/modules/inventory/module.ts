import type { Module } from '#server/module.ts';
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

export const inventoryModule: Module = {
  migrations: [inventoryMigration],
  handlers: {
    ...seedHandlers,
    ...vendorHandlers,
    ...searchHandlers,
    ...modelHandlers,
    ...editHandlers,
    ...deltaHandlers,
  },
  followers: [discovery],
  labelUses,
  demo: inventoryDemo,
};
