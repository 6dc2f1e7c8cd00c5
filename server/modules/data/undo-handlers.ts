import type { dataRoutes } from '#contract/routes/data/data.ts';
import { waitForJob } from '#server/platform/jobs/wait.ts';
import type { Handlers } from '#server/platform/module.ts';
import { findImport } from './import-handlers.ts';
import { editableSource } from './source-handlers.ts';
import { requestUndo, requestUndoOfDays, undoJob } from './undo.ts';

export const undoHandlers = {
  async 'DELETE /api/v1/imports/:id'({ services, caller, input }) {
    await requestUndo(services.workspace, caller, input);
    if (input.wait) await waitForJob(services.workspace, undoJob, null);
    return findImport(services, caller, input.id);
  },

  async 'DELETE /api/v1/sources/:id/days'({ services, caller, input }) {
    const source = await editableSource(services, caller, input.id);
    const id = await requestUndoOfDays(services.workspace, caller, source, input);
    if (input.wait) await waitForJob(services.workspace, undoJob, null);
    return findImport(services, caller, id);
  },
} satisfies Partial<Handlers<typeof dataRoutes>>;
