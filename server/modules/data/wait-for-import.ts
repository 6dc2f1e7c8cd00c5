import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { AppError, asAppError } from '#server/platform/errors.ts';
import { jobEvents, type StuckLane } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { importUploadJob } from './uploads.ts';

const POLL_MS = 10;

export function isUnderWay({ state }: ImportRecord): boolean {
  return state === 'queued' || state === 'running';
}

function cannotGoOn({ id }: ImportRecord, cause: unknown): AppError {
  const { code = 'unavailable', message = 'The server’s log has the cause.' } =
    asAppError(cause) ?? {};
  return new AppError(code, `Import ${id} is held up. ${message}`);
}

/** Waits until an upload's import has ended, its sender has left, or it cannot go on. */
export async function waitForImport(
  { config }: Services,
  read: () => Promise<ImportRecord>,
  sender: Socket,
): Promise<ImportRecord> {
  let stuck: StuckLane | undefined;
  const noteStuck = (event: StuckLane): void => {
    if (event.dataDir === config.dataDir && event.lane === importUploadJob.lane) stuck = event;
  };
  jobEvents.on('stuck', noteStuck);
  try {
    for (;;) {
      const record = await read();
      if (!isUnderWay(record) || sender.destroyed) return record;
      if (stuck) throw cannotGoOn(record, stuck.error);
      await sleep(POLL_MS);
    }
  } finally {
    jobEvents.off('stuck', noteStuck);
  }
}
