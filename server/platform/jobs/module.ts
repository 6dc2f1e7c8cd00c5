import type { Module } from '#server/platform/module.ts';
import { cursorsMigration, jobsMigration, jobStatesMigration } from './tables.ts';

export const jobsModule: Module = {
  migrations: [jobsMigration, cursorsMigration, jobStatesMigration],
};
