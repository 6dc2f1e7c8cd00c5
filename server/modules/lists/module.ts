import type { Module } from '#server/platform/module.ts';
import { listsMigration } from './tables.ts';

export const listsModule: Module = {
  migrations: [listsMigration],
};
