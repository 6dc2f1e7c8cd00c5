import type { deliveryRoutes } from '#contract/routes/casework/deliveries.ts';
import type { Recipient } from '#server/modules/alerts/tables.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { attemptDelivery } from './attempt.ts';
import { listDeliveries, retryDelivery } from './log.ts';
import { deleteMailServer, findMailServer, saveMailServer } from './mail-settings.ts';
import { openDelivery } from './outbox.ts';
import { mailPreferences, savePreference } from './preferences.ts';
import { addWebhook, changeWebhook, deleteWebhook, findWebhook, listWebhooks } from './webhooks.ts';

async function sendTest(
  services: Services,
  recipient: Recipient & { tenantId: number },
): Promise<{ error: string | null }> {
  const delivery = await openDelivery(services.workspace, recipient, []);
  return { error: await attemptDelivery(services, delivery) };
}

export const deliveryHandlers: Handlers<typeof deliveryRoutes> = {
  async 'GET /api/v1/webhooks'({ services, caller }) {
    const results = await listWebhooks(services.workspace, caller.tenantId);
    return { total: results.length, results };
  },

  'POST /api/v1/webhooks': ({ services, caller, input }) => addWebhook(services, caller, input),

  async 'POST /api/v1/webhooks/:id'({ services, caller, input }) {
    await changeWebhook(services, caller, input);
    return { success: true };
  },

  async 'DELETE /api/v1/webhooks/:id'({ services, caller, input }) {
    await deleteWebhook(services.workspace, caller, input.id);
    return { success: true };
  },

  async 'POST /api/v1/webhooks/:id/test'({ services, caller: { tenantId }, input }) {
    const { id } = await findWebhook(services.workspace, tenantId, input.id);
    return sendTest(services, { tenantId, webhookId: id, userId: null });
  },

  async 'GET /api/v1/mail-server'({ services, caller }) {
    const server = await findMailServer(services.workspace, caller.tenantId);
    if (!server) return { server: null };
    const hasClientSecret = server.authentication === 'oauth2';
    const hasPassword = !hasClientSecret && server.sealedSecret !== null;
    return { server: { ...server, hasPassword, hasClientSecret } };
  },

  async 'PUT /api/v1/mail-server'({ services, caller, input }) {
    await saveMailServer(services, caller, input);
    return { success: true };
  },

  async 'DELETE /api/v1/mail-server'({ services, caller }) {
    await deleteMailServer(services.workspace, caller);
    return { success: true };
  },

  'POST /api/v1/mail-server/test': ({ services, caller: { tenantId, userId } }) =>
    sendTest(services, { tenantId, webhookId: null, userId }),

  async 'GET /api/v1/account/alert-mail'({ services: { workspace }, caller }) {
    const preference = (await mailPreferences(workspace, caller.tenantId)).get(caller.userId);
    if (!preference) throw notFound('Your account');
    const server = await findMailServer(workspace, caller.tenantId);
    return { ...preference, available: server !== undefined };
  },

  async 'PUT /api/v1/account/alert-mail'({ services, caller, input }) {
    await services.workspace.transaction().execute(async (db) => {
      await savePreference(db, caller.userId, input);
      await audit(db, caller, { action: 'account.alert-mail', target: caller.username });
    });
    return { success: true };
  },

  'GET /api/v1/deliveries': ({ services, caller, input }) =>
    listDeliveries(services, caller.tenantId, input),

  async 'POST /api/v1/deliveries/:id/retry'({ services, caller, input }) {
    await retryDelivery(services, caller, input.id);
    return { success: true };
  },
};
