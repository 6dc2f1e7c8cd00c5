import type { machineRoutes } from '#contract/routes/intel/machines.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import type { Handlers, Module } from '#server/platform/module.ts';
import { machinesDemo } from './demo.ts';
import { machinesFollower } from './follower.ts';
import { listMachines, readMachine, readNetwork } from './machines.ts';
import { labelMachine, loadMachineNames } from './names.ts';
import { listNewDomains } from './new-domains.ts';
import { machineMigrations } from './tables.ts';
import { readActivity, readTimeline } from './timeline.ts';

const handlers: Handlers<typeof machineRoutes> = {
  'GET /api/v1/machines': async ({ services, caller, input }) =>
    listMachines(await intelViewOf(services, caller), input),

  async 'POST /api/v1/machines/names'({ services, caller, input: { machines } }) {
    const addresses = machines.map(({ address }) => address.text);
    const nameOf = await loadMachineNames(await intelViewOf(services, caller), addresses);
    return { results: machines.map(({ address, at }) => nameOf(address.text, at)) };
  },

  'GET /api/v1/machines/:address': async ({ services, caller, input }) =>
    readMachine(await intelViewOf(services, caller), input),

  'PUT /api/v1/machines/:address': async ({ services, caller, input }) =>
    labelMachine(await intelViewOf(services, caller), caller, input.address.text, input),

  'GET /api/v1/machines/:address/activity': async ({ services, caller, input }) =>
    readActivity(await intelViewOf(services, caller), input),

  'GET /api/v1/machines/:address/timeline': async ({ services, caller, input }) =>
    readTimeline(await intelViewOf(services, caller), input),

  'GET /api/v1/new-domains': async ({ services, caller, input }) =>
    listNewDomains(await intelViewOf(services, caller), input),

  'GET /api/v1/network': async ({ services, caller }) =>
    readNetwork(await intelViewOf(services, caller)),
};

export const machinesModule: Module = {
  movable: true,
  migrations: machineMigrations,
  handlers,
  demo: machinesDemo,
  followers: [machinesFollower],
};
