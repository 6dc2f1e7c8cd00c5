import type { Module } from '#server/platform/module.ts';
import { authMigration } from './tables.ts';

export const authModule: Module = { migrations: [authMigration] };
