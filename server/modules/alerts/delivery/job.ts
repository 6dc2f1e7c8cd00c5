import { DAY_MS } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import { attemptDelivery } from './attempt.ts';
import { bundleNext, type Delivery } from './outbox.ts';

const LOG_KEPT_MS = 90 * DAY_MS;

async function attemptInTurn(services: Services, deliveries: Delivery[]): Promise<void> {
  for (const delivery of deliveries) await attemptDelivery(services, delivery);
}

export const deliveryJob: JobDefinition<null> = {
  name: 'deliver-alerts',
  lane: 'alerts',
  async run(services) {
    const { workspace, config } = services;
    if (config.offline) return;
    while (await workspace.transaction().execute(bundleNext));

    const now = Date.now();
    const due = await workspace
      .selectFrom('deliveries')
      .selectAll()
      .where('dueAt', '<=', now)
      .orderBy('id')
      .execute();
    // Side by side, so that a receiver that hangs holds up no other.
    const lines = groupBy(due, ({ tenantId, webhookId }) => `${tenantId} ${webhookId}`);
    await Promise.all([...lines.values()].map((line) => attemptInTurn(services, line)));

    await workspace
      .deleteFrom('deliveries')
      .where('createdAt', '<', now - LOG_KEPT_MS)
      .where('dueAt', 'is', null)
      .execute();
    await scheduleDelivery(services);
  },
};

/** Queues the job for when the next thing is due. Offline, everything waits. */
export async function scheduleDelivery({ workspace, config }: Services): Promise<void> {
  if (config.offline) return;
  const times: number[] = [];
  for (const table of ['outbox', 'deliveries'] as const) {
    const waiting = workspace.selectFrom(table).select('dueAt').where('dueAt', 'is not', null);
    const next = await waiting.orderBy('dueAt').limit(1).executeTakeFirst();
    if (typeof next?.dueAt === 'number') times.push(next.dueAt);
  }
  if (times.length === 0) return;
  await queueJob(workspace, deliveryJob, null, Math.max(Date.now(), Math.min(...times)));
}
