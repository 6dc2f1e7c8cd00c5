import type { Updateable } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { isRestricted } from '#contract/terms/intel.ts';
import { loadAlerts } from '#server/modules/alerts/read-alerts.ts';
import { tlpOfValues } from '#server/modules/intel/indicators/mentions.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import { errorMessage } from '#server/platform/errors.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import type { Services } from '#server/platform/services.ts';
import { alertsFor, listenersOf } from './audience.ts';
import { DeliveryFailure } from './failure.ts';
import { findMailServer } from './mail-settings.ts';
import { sendMail } from './mail.ts';
import type { Delivery } from './outbox.ts';
import { findWebhook, sendWebhook } from './webhooks.ts';

type Outcome = Updateable<WorkspaceTables['deliveries']> & { error: string | null };

/** The waits after each failed attempt, in minutes: about a day in all. */
const RETRY_MINUTES = [1, 5, 30, 120, 360, 720];
const LONGEST_WAIT_MS = 12 * 60 * 60_000;

/** An alert about a value marked TLP amber or red leaves as a bare pointer to the inbox. */
async function withoutRestricted(
  services: Services,
  tenantId: number,
  alerts: Alert[],
): Promise<Alert[]> {
  const valuesOf = ({ subject, before, after }: Alert): string[] => [subject, ...before, ...after];
  const markings = await tlpOfValues(services, tenantId, [...new Set(alerts.flatMap(valuesOf))]);
  return alerts.map((alert) => {
    const tlp = valuesOf(alert)
      .map((value) => markings.get(value) ?? null)
      .find(isRestricted);
    if (!tlp) return alert;
    const title = `An alert about a value marked TLP:${tlp.toUpperCase()}`;
    const blank = { subject: '', before: [], after: [], sources: [], project: null };
    return { ...alert, ...blank, title, link: pages.alerts() };
  });
}

/** Checked at every attempt, since a project may have been restricted after its alert was raised. */
async function stillMeant(services: Services, delivery: Delivery, ids: number[]): Promise<Alert[]> {
  const { workspace } = services;
  const { tenantId, webhookId, userId } = delivery;
  const listeners = await listenersOf(workspace, tenantId);
  const listener = listeners.find((each) => each.webhookId === webhookId && each.userId === userId);
  if (!listener) return [];
  const query = alertsFor(workspace, tenantId, listener).where(oneOf('alerts.id', ids));
  const found = await loadAlerts(services, query.orderBy('alerts.id'));
  return withoutRestricted(
    services,
    tenantId,
    found.map(({ alert }) => alert),
  );
}

async function send(services: Services, delivery: Delivery, alerts: Alert[]): Promise<void> {
  const { workspace, config } = services;
  const { guid, tenantId, webhookId, channel, recipient } = delivery;
  const message = { id: guid, baseUrl: config.baseUrl, alerts };
  const outbound = openOutbound(services, {
    tenantId,
    party: 'delivery',
    service: channel,
    subject: `${alerts.length} ${alerts.length === 1 ? 'alert' : 'alerts'}`,
    reason: alerts.length > 0 ? 'Alert delivery' : 'Test delivery',
  });
  if (webhookId !== null) {
    return sendWebhook(
      services,
      outbound,
      await findWebhook(workspace, tenantId, webhookId),
      message,
    );
  }
  const server = await findMailServer(workspace, tenantId);
  if (!server) throw new DeliveryFailure('No mail server is set.');
  return sendMail(services, outbound, { server, to: recipient }, message);
}

async function outcomeOf(services: Services, delivery: Delivery): Promise<Outcome> {
  const ids = JSON.parse(delivery.alertIds) as number[];
  const isTest = ids.length === 0;
  const alerts = isTest ? [] : await stillMeant(services, delivery, ids);
  if (!isTest && alerts.length === 0) return { state: 'skipped', dueAt: null, error: null };

  const attempts = delivery.attempts + 1;
  try {
    await send(services, delivery, alerts);
    return { state: 'delivered', attempts, dueAt: null, error: null };
  } catch (failure) {
    const error = errorMessage(failure);
    const minutes = isTest ? undefined : RETRY_MINUTES[delivery.attempts];
    if (!minutes) return { state: 'failed', attempts, dueAt: null, error };
    const now = Date.now();
    const asked = failure instanceof DeliveryFailure ? (failure.retryAt ?? 0) : 0;
    const dueAt = Math.min(Math.max(now + minutes * 60_000, asked), now + LONGEST_WAIT_MS);
    return { state: 'waiting', attempts, dueAt, error };
  }
}

/** Tries a delivery once and logs how it went. Returns why it failed, or null. */
export async function attemptDelivery(
  services: Services,
  delivery: Delivery,
): Promise<string | null> {
  const outcome = await outcomeOf(services, delivery);
  await services.workspace
    .updateTable('deliveries')
    .set(outcome)
    .where('id', '=', delivery.id)
    .execute();
  return outcome.error;
}
