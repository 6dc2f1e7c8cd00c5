import type { Selectable } from 'kysely';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { errorMessage, invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { trustOf } from '#server/platform/outbound/dial.ts';
import { type Outbound, OutboundError } from '#server/platform/outbound/outbound.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import { unseal } from './failure.ts';
import { mailOf, type Message } from './messages.ts';

type MailServer = Selectable<WorkspaceTables['mailServers']>;

export function findMailServer(db: WorkspaceDb, tenantId: number): Promise<MailServer | undefined> {
  return db
    .selectFrom('mailServers')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .executeTakeFirst();
}

export function saveMailServer(
  { workspace, config }: Services,
  caller: Caller,
  { password, ...fields }: Parsed<'PUT /api/v1/mail-server'>,
): Promise<void> {
  const { tenantId } = caller;
  const { host, port, security, username } = fields;
  if (username && security === 'none') {
    throw invalid('A password is never sent unencrypted. Choose STARTTLS or TLS.', 'security');
  }
  return workspace.transaction().execute(async (db) => {
    // A saved password goes only to the server for which it was entered.
    const known = await findMailServer(db, tenantId);
    const kept = known?.host === host ? known.sealedPassword : null;
    const sealed = password ? sealSecret(config.dataDir, password) : kept;
    if (username && !sealed) throw invalid(`Enter the password of ${username}.`, 'password');

    const server = { ...fields, sealedPassword: username ? sealed : null };
    await db
      .insertInto('mailServers')
      .values({ tenantId, ...server })
      .onConflict((existing) => existing.doUpdateSet(server))
      .execute();
    await audit(db, caller, { action: 'mail-server.set', target: `${host}:${port}` });
  });
}

export function deleteMailServer(workspace: WorkspaceDb, caller: Caller): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    await db.deleteFrom('mailServers').where('tenantId', '=', caller.tenantId).execute();
    await audit(db, caller, { action: 'mail-server.delete', target: 'Mail server' });
  });
}

export async function sendMail(
  { config }: Services,
  outbound: Outbound,
  { server, to }: { server: MailServer; to: string },
  message: Message,
): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const { host, port, security, username, sealedPassword, sender } = server;
  const settings = {
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    tls: { secureContext: trustOf(config.outbound) },
    ...(sealedPassword && {
      auth: { user: username, pass: unseal(config.dataDir, sealedPassword) },
    }),
  };
  const mail = {
    ...mailOf(message),
    from: { name: 'Spoor', address: sender },
    to: { name: '', address: to },
    messageId: `<${message.id}@${sender.split('@')[1]}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  };

  await outbound.withSocket({ host, port }, async (connection) => {
    try {
      await createTransport({ ...settings, connection }).sendMail(mail);
    } catch (error) {
      const reason = errorMessage(error).slice(0, 300);
      throw new OutboundError('failed', `${host} did not take the mail: ${reason}`);
    }
  });
}
