import type { operationsRoutes } from '#contract/routes/workspace/operations.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { requestCounts } from '#server/platform/http/request-meter.ts';
import { queueJob } from '#server/platform/jobs/job.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { backupJob, scheduleBackups } from './backups.ts';
import { formatMetrics, METRICS_TYPE } from './metrics.ts';
import { readStatus } from './status.ts';

const handlers: Handlers<typeof operationsRoutes> = {
  'GET /api/v1/status': ({ services }) => readStatus(services),

  async 'GET /api/v1/metrics'({ services }) {
    const body = formatMetrics(await readStatus(services), requestCounts(services));
    return { fileName: 'metrics.txt', type: METRICS_TYPE, body };
  },

  async 'POST /api/v1/backups'({ services, caller }) {
    await services.workspace.transaction().execute(async (db) => {
      await audit(db, caller, { action: 'backup.request', target: 'The data folder' });
      await queueJob(db, backupJob, { scheduled: false });
    });
    return { success: true };
  },
};

export const operationsModule: Module = { handlers, jobs: [backupJob], onServe: scheduleBackups };
