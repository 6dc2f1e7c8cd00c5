import { logError } from '#server/platform/log.ts';
import type { Module } from '#server/platform/module.ts';
import { answerHandlers } from './answer-handlers.ts';
import { contactHandlers } from './contact-handlers.ts';
import { progressHandlers } from './discovery/progress.ts';
import { liveDiscovery } from './discovery/sweep.ts';
import { Dispatcher } from './dispatcher.ts';
import { readFolderJob, updateFeedsJob } from './feeds/jobs.ts';
import { queueDueUpdates } from './feeds/updates.ts';
import { heldProjectHandlers } from './held-projects.ts';
import { forgetMarks } from './marks.ts';
import { mendCirclJob } from './repairs/mend-circl.ts';
import { refetchUndatedJob, refetchUndatedMigration } from './repairs/refetch-undated.ts';
import { askForScript } from './script-lookups.ts';
import { sourceHandlers } from './source-handlers.ts';
import { storeAnswersJob } from './store-answers.ts';
import {
  feedProgressMigration,
  liveMigration,
  misreadAnswersMigration,
  refetchListsMigration,
  sweepCursorMigration,
} from './tables.ts';

const SCHEDULE_MS = 10_000;

export const liveModule: Module = {
  migrations: [
    liveMigration,
    sweepCursorMigration,
    refetchListsMigration,
    misreadAnswersMigration,
    feedProgressMigration,
    refetchUndatedMigration,
  ],
  handlers: {
    ...contactHandlers,
    ...heldProjectHandlers,
    ...answerHandlers,
    ...sourceHandlers,
    ...progressHandlers,
  },
  jobs: [storeAnswersJob, updateFeedsJob, readFolderJob, mendCirclJob, refetchUndatedJob],
  followers: [liveDiscovery],
  beforeLookup: askForScript,

  /** With its data gone, nothing that a source has said still stands. */
  async dropSource({ workspace }, { tenantId, name }) {
    await forgetMarks(workspace, { tenantId, name });
    await workspace
      .deleteFrom('answers')
      .where((where) => where.and({ tenantId, provider: name }))
      .where('state', 'in', ['found', 'cut-short'])
      .execute();
  },

  async onServe(services) {
    const dispatcher = new Dispatcher(services);
    await dispatcher.start();
    let scheduling: Promise<unknown> | null = null;
    const timer = setInterval(() => {
      scheduling ??= queueDueUpdates(services)
        .catch((error) => logError('Feeds could not be scheduled', error))
        .finally(() => (scheduling = null));
    }, SCHEDULE_MS);

    return async () => {
      clearInterval(timer);
      await scheduling;
      await dispatcher.stop();
    };
  },
};
