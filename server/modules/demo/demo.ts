import { randomUUID } from 'node:crypto';
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { catchUpAfterBatch, forgetImportsBy, runImport } from '#server/modules/data/imports.ts';
import { dropSources } from '#server/modules/data/source-jobs.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { getTenant, type Tenant, updateTenant } from '#server/platform/auth/tenants.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUp } from '#server/store/followers.ts';
import { allSources } from '#server/store/sources/sources.ts';

/** The name under which the demo's imports, tags and the like are made. */
export const DEMO_AUTHOR = 'demo';

export async function demoState(db: WorkspaceDb, tenantId: number): Promise<Tenant['demo']> {
  return (await getTenant(db, tenantId)).demo;
}

async function clearDemo(services: Services, tenantId: number): Promise<void> {
  const db = services.workspace;
  for (const module of services.modules.toReversed()) {
    await module.demo?.remove?.(services, tenantId);
  }
  const ours = (await allSources(db)).filter((each) => each.demo && each.tenantId === tenantId);
  await dropSources(
    services,
    ours.map(({ id }) => id),
  );
  await forgetImportsBy(db, { tenantId, username: DEMO_AUTHOR });
}

export async function loadDemo(services: Services, caller: Caller): Promise<void> {
  const today = dayNumber(Date.now()) * DAY_MS;
  const actor = { tenantId: caller.tenantId, username: DEMO_AUTHOR };
  const batch = randomUUID();
  const parts = services.modules.flatMap((module) => module.demo ?? []);
  await updateTenant(services.workspace, caller.tenantId, { demo: 'loading' });
  await clearDemo(services, caller.tenantId);

  for (const part of parts) {
    for (const { name, content, source, vantage } of (await part.files?.(today)) ?? []) {
      const input = { name, bytes: Buffer.from(content) };
      const options = { source, vantage, demo: true, batch };
      const { error } = await runImport(services, { actor, input, options, deferCatchUp: true });
      if (error) throw new Error(`The demo file ${name} did not import: ${error}`);
    }
  }
  await catchUp(services);
  for (const part of parts.filter(({ seed }) => seed !== undefined)) {
    await part.seed?.(services, caller, today);
    await catchUp(services);
  }
  await catchUpAfterBatch(services, batch);
  await updateTenant(services.workspace, caller.tenantId, { demo: 'loaded' });
}

export const loadDemoJob: JobDefinition<Caller> = {
  name: 'load-demo',
  lane: 'data',
  run: loadDemo,
  // What did arrive stays labelled and removable.
  onGivingUp: (services, { tenantId }) =>
    updateTenant(services.workspace, tenantId, { demo: 'loaded' }),
};

export const deleteDemoJob: JobDefinition<{ tenantId: number }> = {
  name: 'delete-demo',
  lane: 'deletions',
  async run(services, { tenantId }) {
    // It was asked for twice, and may have been loaded again since.
    if ((await demoState(services.workspace, tenantId)) !== 'removing') return;
    await clearDemo(services, tenantId);
    await catchUp(services);
    await updateTenant(services.workspace, tenantId, { demo: 'absent' });
  },
  onGivingUp: (services, { tenantId }) =>
    updateTenant(services.workspace, tenantId, { demo: 'loaded' }),
};

/** Waits its turn behind a load, and then leaves the work to a lane that holds up no import. */
export const removeDemoJob: JobDefinition<{ tenantId: number }> = {
  name: 'remove-demo',
  lane: 'data',
  run: ({ workspace }, { tenantId }) =>
    workspace.transaction().execute(async (db) => {
      await updateTenant(db, tenantId, { demo: 'removing' });
      await queueJob(db, deleteDemoJob, { tenantId });
    }),
};

export function requestDemo(services: Services, caller: Caller): Promise<void> {
  return services.workspace.transaction().execute(async (db) => {
    if ((await demoState(db, caller.tenantId)) !== 'absent') return;
    await updateTenant(db, caller.tenantId, { demo: 'loading' });
    await audit(db, caller, { action: 'demo.load', target: 'Demo data' });
    await queueJob(db, loadDemoJob, caller);
  });
}

export function requestDemoRemoval(services: Services, caller: Caller): Promise<void> {
  return services.workspace.transaction().execute(async (db) => {
    await updateTenant(db, caller.tenantId, { demo: 'removing' });
    await audit(db, caller, { action: 'demo.remove', target: 'Demo data' });
    await queueJob(db, removeDemoJob, { tenantId: caller.tenantId });
  });
}
