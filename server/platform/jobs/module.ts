import type { Module } from '#server/platform/module.ts';
import { catchUpJob } from '#server/store/followers.ts';
import { jobsMigration } from './tables.ts';

export const jobsModule: Module = { migrations: [jobsMigration], jobs: [catchUpJob] };
