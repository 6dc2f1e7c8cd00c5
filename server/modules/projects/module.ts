import type { Module } from '#server/platform/module.ts';
import { artifactHandlers } from './artifact-handlers.ts';
import { listArtifacts } from './artifacts.ts';
import { purgeProjectsJob } from './delete-project.ts';
import { projectsDemo } from './demo.ts';
import { markingsFollower, updatePublicMarkings } from './markings.ts';
import { projectHandlers } from './project-handlers.ts';
import { listProjects } from './projects.ts';
import { projectsMigrations } from './tables.ts';

export const projectsModule: Module = {
  movable: true,
  heavy: [
    { routes: ['GET /pt/v2/project'], workspace: ['projects'] },
    {
      routes: [
        'GET /pt/v2/artifact',
        'GET /pt/v2/account/monitors',
        'GET /api/v1/projects/:project/artifacts',
        'GET /api/v1/projects/:project/export',
      ],
      workspace: ['artifacts'],
      when: ({ artifact, query }) => !artifact && !query,
    },
  ],
  migrations: projectsMigrations,
  handlers: { ...projectHandlers, ...artifactHandlers },
  demo: projectsDemo,
  jobs: [purgeProjectsJob],
  followers: [markingsFollower],
  onServe: updatePublicMarkings,

  async summarise({ workspace }, caller, value) {
    const readable = await listProjects(workspace, caller, {});
    const held = await listArtifacts(workspace, readable, { query: value.text });
    return { projects: new Set(held.map(({ project }) => project)).size };
  },
};
