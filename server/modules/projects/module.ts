import type { Module } from '#server/module.ts';
import { artifactHandlers } from './artifact-handlers.ts';
import { projectsDemo } from './demo.ts';
import { projectHandlers } from './project-handlers.ts';
import { projectsMigration } from './tables.ts';

export const projectsModule: Module = {
  migrations: [projectsMigration],
  handlers: { ...projectHandlers, ...artifactHandlers },
  demo: projectsDemo,
};
