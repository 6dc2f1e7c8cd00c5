import type { Module } from '#server/platform/module.ts';
import { workspaceDemo } from './demo.ts';
import { workspaceHandlers } from './handlers.ts';
import { workspaceMigration } from './tables.ts';

export const workspaceModule: Module = {
  migrations: [workspaceMigration],
  handlers: workspaceHandlers,
  demo: workspaceDemo,
};
