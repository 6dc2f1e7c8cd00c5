import type { eventRoutes } from '#contract/routes/intel/events.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { listEvents } from './events.ts';

const handlers: Handlers<typeof eventRoutes> = {
  'GET /api/v1/events': async ({ services, caller, input }) =>
    listEvents(await intelViewOf(services, caller), input),
};

export const eventsModule: Module = { movable: true, handlers };
