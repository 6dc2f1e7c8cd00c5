import { tryLock } from '#server/platform/db/lock.ts';
import type { Module } from '#server/platform/module.ts';
import { catchUpJob } from '#server/store/followers.ts';
import { referenceJournalMigration } from '#server/store/undo/tables.ts';
import { importHandlers } from './import-handlers.ts';
import { failAbandonedImports } from './imports.ts';
import { retentionJob } from './retention.ts';
import { sourceHandlers } from './source-handlers.ts';
import { mendTimesJob, mergeEventsJob, removeSourceJob, reviseSourceJob } from './source-jobs.ts';
import {
  dataMigration,
  importStatesMigration,
  leftOutMigration,
  mendTimesMigration,
  oneRetentionJobMigration,
  readingMigration,
  retentionMigration,
  undoMigration,
} from './tables.ts';
import { undoHandlers } from './undo-handlers.ts';
import { journalExpiryJob, undoJob } from './undo.ts';
import { discardStrayUploads, importUploadJob, previewUploadJob } from './uploads.ts';

export const dataModule: Module = {
  migrations: [
    dataMigration,
    mendTimesMigration,
    oneRetentionJobMigration,
    retentionMigration,
    undoMigration,
    referenceJournalMigration,
    readingMigration,
    importStatesMigration,
    leftOutMigration,
  ],
  handlers: { ...importHandlers, ...sourceHandlers, ...undoHandlers },
  jobs: [
    catchUpJob,
    importUploadJob,
    previewUploadJob,
    removeSourceJob,
    reviseSourceJob,
    retentionJob,
    mendTimesJob,
    mergeEventsJob,
    undoJob,
    journalExpiryJob,
  ],

  async onServe(services) {
    await discardStrayUploads(services);
    const release = tryLock(services.config.dataDir, 'import');
    if (release) await failAbandonedImports(services.workspace).finally(release);
  },
};
