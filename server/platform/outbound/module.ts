import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY_MS } from '#contract/time.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Module } from '#server/platform/module.ts';
import { ownQueriesMigration } from './own-queries.ts';
import { outboundMigration } from './tables.ts';

const LOG_KEPT_MS = 90 * DAY_MS;
const ROWS_A_TURN = 1000;

const trimLogJob: JobDefinition<null> = {
  name: 'trim-outbound-log',
  lane: 'data',
  everyMs: DAY_MS,
  async run({ workspace }) {
    const old = workspace
      .selectFrom('outboundLog')
      .select('id')
      .where('at', '<', Date.now() - LOG_KEPT_MS)
      .limit(ROWS_A_TURN);
    const trim = workspace.deleteFrom('outboundLog').where('id', 'in', old);
    while ((await trim.executeTakeFirst()).numDeletedRows > 0) await nextTurn();
  },
};

export const outboundModule: Module = {
  migrations: [outboundMigration, ownQueriesMigration],
  jobs: [trimLogJob],
};
