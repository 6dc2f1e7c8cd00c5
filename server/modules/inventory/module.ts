import type { Module } from '#server/module.ts';
import { inventoryMigration } from './tables.ts';

export const inventoryModule: Module = {
  migrations: [inventoryMigration],
};
