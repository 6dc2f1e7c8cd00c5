import { randomUUID } from 'node:crypto';
import type { Selectable } from 'kysely';
import { DIGEST_HOUR, type Frequency } from '#contract/terms/alerts.ts';
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Recipient } from '#server/modules/alerts/tables.ts';
import { getUser } from '#server/platform/auth/users.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { alertsFor, listenersOf } from './audience.ts';

export type Delivery = Selectable<WorkspaceTables['deliveries']>;

const ALERTS_A_DELIVERY = 500;

function dueTime(frequency: Frequency, now: number): number {
  if (frequency === 'immediate') return now;
  const today = dayNumber(now) * DAY_MS + DIGEST_HOUR * 3_600_000;
  return today > now ? today : today + DAY_MS;
}

/** Puts new alerts in the outbox of everyone for whom they are meant. */
export async function addressAlerts(
  db: WorkspaceDb,
  alerts: readonly { id: number; tenantId: number }[],
): Promise<void> {
  for (const [tenantId, ofTenant] of groupBy(alerts, (alert) => alert.tenantId)) {
    const isNew = oneOf(
      'alerts.id',
      ofTenant.map(({ id }) => id),
    );
    for (const listener of await listenersOf(db, tenantId)) {
      const { webhookId, userId, frequency } = listener;
      const meant = await alertsFor(db, tenantId, listener)
        .where(isNew)
        .select('alerts.id')
        .execute();
      const entry = { tenantId, webhookId, userId, dueAt: dueTime(frequency, Date.now()) };
      const rows = meant.map(({ id }) => ({ ...entry, alertId: id }));
      if (rows.length > 0) await db.insertInto('outbox').values(rows).execute();
    }
  }
}

async function nameOf(db: WorkspaceDb, { webhookId, userId }: Recipient): Promise<string> {
  if (userId !== null) return (await getUser(db, userId)).email;
  const webhook = db.selectFrom('webhooks').select('name').where('id', '=', webhookId);
  return (await webhook.executeTakeFirstOrThrow()).name;
}

/** Opens an entry in the delivery log. One without alerts is a test, and is tried only once. */
export async function openDelivery(
  db: WorkspaceDb,
  { tenantId, webhookId, userId }: Recipient & { tenantId: number },
  alertIds: number[],
): Promise<Delivery> {
  const now = Date.now();
  return db
    .insertInto('deliveries')
    .values({
      tenantId,
      webhookId,
      userId,
      guid: randomUUID(),
      channel: webhookId === null ? 'email' : 'webhook',
      recipient: await nameOf(db, { webhookId, userId }),
      alertIds: JSON.stringify(alertIds),
      state: alertIds.length > 0 ? 'waiting' : 'failed',
      dueAt: alertIds.length > 0 ? now : null,
      createdAt: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Turns what is due to one recipient into a delivery. False if nothing is due. Call it in a transaction. */
export async function bundleNext(db: WorkspaceDb): Promise<boolean> {
  const due = db.selectFrom('outbox').selectAll().where('dueAt', '<=', Date.now()).orderBy('dueAt');
  const first = await due.limit(1).executeTakeFirst();
  if (!first) return false;

  const entries = await due
    .where('webhookId', 'is', first.webhookId)
    .where('userId', 'is', first.userId)
    .limit(ALERTS_A_DELIVERY)
    .execute();
  await openDelivery(
    db,
    first,
    entries.map(({ alertId }) => alertId),
  );
  await db
    .deleteFrom('outbox')
    .where(
      oneOf(
        'id',
        entries.map(({ id }) => id),
      ),
    )
    .execute();
  return true;
}
