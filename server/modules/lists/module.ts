import type { Module } from '#server/platform/module.ts';
import { listsDemo } from './demo.ts';
import { listsFollower, watchLists } from './follow.ts';
import { listHandlers } from './handlers.ts';
import { refreshJob } from './refresh.ts';
import { rehearsalJob } from './rehearsals.ts';
import { serveLists } from './serve.ts';
import { listsMigration } from './tables.ts';

export const listsModule: Module = {
  movable: true,
  heavy: [
    {
      routes: [
        'GET /api/v1/lists/:id/entries',
        'GET /api/v1/lists/:id/history',
        'DELETE /api/v1/lists/:id',
      ],
      workspace: ['listChanges'],
    },
  ],
  migrations: [listsMigration],
  handlers: listHandlers,
  jobs: [refreshJob, rehearsalJob],
  followers: [listsFollower],
  serveHttp: serveLists,
  onServe: watchLists,
  demo: listsDemo,
};
