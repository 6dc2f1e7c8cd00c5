import { demoExamples } from '#server/demo/examples.ts';
import type { Module } from '#server/platform/module.ts';
import {
  deleteDemoJob,
  demoState,
  loadDemoJob,
  removeDemoJob,
  requestDemo,
  requestDemoRemoval,
} from './demo.ts';

export const demoModule: Module = {
  jobs: [loadDemoJob, removeDemoJob, deleteDemoJob],
  handlers: {
    async 'GET /api/v1/demo'({ services, caller }) {
      const state = await demoState(services.workspace, caller.tenantId);
      return { state, examples: state === 'loaded' ? demoExamples : [] };
    },
    async 'POST /api/v1/demo'({ services, caller }) {
      await requestDemo(services, caller);
      return { success: true };
    },
    async 'DELETE /api/v1/demo'({ services, caller }) {
      await requestDemoRemoval(services, caller);
      return { success: true };
    },
  },
};
