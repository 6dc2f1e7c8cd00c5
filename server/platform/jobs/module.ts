import type { Module } from '#server/platform/module.ts';
import { catchUpJob } from '#server/store/followers.ts';
import { cursorsMigration, jobsMigration } from './tables.ts';

export const jobsModule: Module = {
  migrations: [jobsMigration, cursorsMigration],
  jobs: [catchUpJob],
};
