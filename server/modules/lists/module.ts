import type { Module } from '#server/platform/module.ts';
import { listsFollower, watchLists } from './building/follow.ts';
import { refreshJob } from './building/refresh.ts';
import { purgeJob } from './delete-list.ts';
import { listsDemo } from './demo.ts';
import { listHandlers } from './handlers.ts';
import { listMigrations } from './migrations.ts';
import { rehearsalJob } from './rehearsals.ts';
import { serveLists } from './serve.ts';

export const listsModule: Module = {
  movable: true,
  heavy: [
    {
      routes: ['GET /api/v1/lists/:id/entries', 'GET /api/v1/lists/:id/history'],
      workspace: ['listChanges'],
    },
  ],
  migrations: listMigrations,
  handlers: listHandlers,
  jobs: [refreshJob, purgeJob, rehearsalJob],
  followers: [listsFollower],
  serveHttp: serveLists,
  onServe: watchLists,
  demo: listsDemo,
};
