import { createHmac, randomBytes } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { WebhookRecord } from '#contract/routes/casework/deliveries.ts';
import type { AlertKind } from '#contract/terms/alerts.ts';
import { readList } from '#server/modules/alerts/tables.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { type Outbound, retryTimeOf } from '#server/platform/outbound/outbound.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import { DeliveryFailure, unseal } from './failure.ts';
import { jsonBody, type Message, slackBody } from './messages.ts';

type Webhook = Selectable<WorkspaceTables['webhooks']>;

const SECRET_PREFIX = 'whsec_';

export async function listWebhooks(db: WorkspaceDb, tenantId: number): Promise<WebhookRecord[]> {
  const query = db.selectFrom('webhooks').selectAll().where('tenantId', '=', tenantId);
  return (await query.orderBy('name').execute()).map((row) => ({
    ...row,
    kinds: readList<AlertKind>(row.kinds),
    enabled: row.enabled === 1,
  }));
}

export function findWebhook(db: WorkspaceDb, tenantId: number, id: number): Promise<Webhook> {
  return db
    .selectFrom('webhooks')
    .selectAll()
    .where((where) => where.and({ tenantId, id }))
    .executeTakeFirstOrThrow(() => notFound('The webhook'));
}

function addressOf(dataDir: string, url: string): Pick<Webhook, 'host' | 'sealedUrl'> {
  return { host: new URL(url).host, sealedUrl: sealSecret(dataDir, url) };
}

export function addWebhook(
  { workspace, config }: Services,
  caller: Caller,
  { url, kinds, enabled, ...fields }: Parsed<'POST /api/v1/webhooks'>,
): Promise<{ id: number; secret: string }> {
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64');
  const row = {
    ...fields,
    ...addressOf(config.dataDir, url),
    tenantId: caller.tenantId,
    sealedSecret: sealSecret(config.dataDir, secret),
    kinds: JSON.stringify(kinds),
    enabled: bit(enabled),
  };
  return workspace.transaction().execute(async (db) => {
    const { id } = await db
      .insertInto('webhooks')
      .values(row)
      .returning('id')
      .executeTakeFirstOrThrow();
    await audit(db, caller, { action: 'webhook.add', target: row.name, detail: row.host });
    return { id, secret };
  });
}

export function changeWebhook(
  { workspace, config }: Services,
  caller: Caller,
  { id, url, kinds, enabled, ...fields }: Parsed<'POST /api/v1/webhooks/:id'>,
): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const known = await findWebhook(db, caller.tenantId, id);
    const change = {
      ...fields,
      ...(url && addressOf(config.dataDir, url)),
      kinds: kinds ? JSON.stringify(kinds) : known.kinds,
      enabled: bit(enabled ?? known.enabled === 1),
    };
    await db.updateTable('webhooks').set(change).where('id', '=', id).execute();
    await audit(db, caller, { action: 'webhook.change', target: known.name, detail: change.host });
  });
}

export function deleteWebhook(workspace: WorkspaceDb, caller: Caller, id: number): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const { name } = await findWebhook(db, caller.tenantId, id);
    await db.deleteFrom('webhooks').where('id', '=', id).execute();
    await audit(db, caller, { action: 'webhook.delete', target: name });
  });
}

/** As the Standard Webhooks specification has it, so that receivers can use its libraries. */
function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}

export async function sendWebhook(
  { config: { dataDir } }: Services,
  outbound: Outbound,
  webhook: Webhook,
  message: Message,
): Promise<void> {
  const body = webhook.format === 'slack' ? slackBody(message) : jsonBody(message);
  const signed = signatureHeaders(unseal(dataDir, webhook.sealedSecret), message.id, body);
  const reply = await outbound.http({
    url: unseal(dataDir, webhook.sealedUrl),
    method: 'POST',
    headers: { 'content-type': 'application/json', ...signed },
    body,
    redirects: 0,
    maxBytes: 4096,
    truncate: true,
  });
  if (reply.status >= 200 && reply.status < 300) return;
  const reason = `${webhook.host} answered with HTTP ${reply.status}.`;
  throw new DeliveryFailure(reason, retryTimeOf(reply, Date.now()));
}
