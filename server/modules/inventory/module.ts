import type { Module } from '#server/module.ts';
import { inventoryDemo } from './demo.ts';
import { discovery } from './discovery/follower.ts';
import { seedHandlers } from './seed-handlers.ts';
import { inventoryMigration } from './tables.ts';
import { vendorHandlers } from './vendor-handlers.ts';

export const inventoryModule: Module = {
  migrations: [inventoryMigration],
  handlers: { ...seedHandlers, ...vendorHandlers },
  followers: [discovery],
  demo: inventoryDemo,
};
