import { sql } from 'kysely';
import type { Output } from '#contract/routes.ts';
import { toIsoTime } from '#contract/time.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains } from '#server/platform/db/sql.ts';
import { notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { scheduleDelivery } from './job.ts';

/** It counts alerts and shows none, since an admin may not read every project. */
export async function listDeliveries(
  { workspace, config }: Services,
  tenantId: number,
  { state, filter, sort, order, page, size }: Parsed<'GET /api/v1/deliveries'>,
): Promise<Output<'GET /api/v1/deliveries'>> {
  let query = workspace.selectFrom('deliveries').where('tenantId', '=', tenantId);
  if (state) query = query.where('state', '=', state);
  if (filter) query = query.where(contains('recipient', filter));

  const { total } = await query.select(sql<number>`count(*)`.as('total')).executeTakeFirstOrThrow();
  const { queued } = await workspace
    .selectFrom('outbox')
    .select(sql<number>`count(distinct alertId)`.as('queued'))
    .where('tenantId', '=', tenantId)
    .executeTakeFirstOrThrow();
  const rows = await query
    .select(['id', 'channel', 'recipient', 'state', 'attempts', 'error', 'createdAt', 'dueAt'])
    .select(sql<number>`json_array_length(alertIds)`.as('alerts'))
    .orderBy(sort, order)
    .orderBy('id', 'desc')
    .limit(size)
    .offset(page * size)
    .execute();
  const results = rows.map(({ dueAt, createdAt, ...row }) => ({
    ...row,
    createdAt: toIsoTime(createdAt),
    nextAttemptAt: isoOrNull(dueAt),
  }));
  return { total, results, queued, offline: config.offline };
}

export async function retryDelivery(services: Services, caller: Caller, id: number): Promise<void> {
  await services.workspace.transaction().execute(async (db) => {
    const { recipient } = await db
      .updateTable('deliveries')
      .set({ state: 'waiting', dueAt: Date.now() })
      .where((where) => where.and({ id, tenantId: caller.tenantId }))
      .where('state', 'in', ['waiting', 'failed'])
      .where('alertIds', '!=', '[]')
      .returning('recipient')
      .executeTakeFirstOrThrow(() => notFound('An undelivered message of that number'));
    await audit(db, caller, { action: 'delivery.retry', target: recipient });
  });
  await scheduleDelivery(services);
}
