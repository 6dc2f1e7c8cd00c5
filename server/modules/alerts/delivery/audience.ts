import type { AlertKind } from '#contract/terms/alerts.ts';
import {
  type AlertQuery,
  subscribedAlerts,
  unrestrictedAlerts,
} from '#server/modules/alerts/read-alerts.ts';
import { readList, type Recipient } from '#server/modules/alerts/tables.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { findMailServer } from './mail-settings.ts';
import { mailPreferences, type Preference } from './preferences.ts';

export interface Listener extends Recipient, Preference {}

/** Whoever in a tenant can be delivered to now. */
export async function listenersOf(db: WorkspaceDb, tenantId: number): Promise<Listener[]> {
  const webhooks = await db
    .selectFrom('webhooks')
    .select(['id', 'frequency', 'kinds'])
    .where((where) => where.and({ tenantId, enabled: 1 }))
    .execute();
  const people = (await findMailServer(db, tenantId)) ? await mailPreferences(db, tenantId) : [];
  return [
    ...webhooks.map(({ id, frequency, kinds }) => ({
      webhookId: id,
      userId: null,
      frequency,
      kinds: readList<AlertKind>(kinds),
    })),
    ...[...people].map(([userId, preference]) => ({ ...preference, webhookId: null, userId })),
  ];
}

/**
 * The alerts that are meant for a listener. A person gets those of the projects that they follow.
 * Anyone in the workspace may read what a webhook gets, so it gets nothing of a restricted project.
 */
export function alertsFor(db: WorkspaceDb, tenantId: number, listener: Listener): AlertQuery {
  const { userId, kinds } = listener;
  const allowed =
    userId === null ? unrestrictedAlerts(db, tenantId) : subscribedAlerts(db, { tenantId, userId });
  return allowed.where('alerts.kind', 'in', kinds);
}
