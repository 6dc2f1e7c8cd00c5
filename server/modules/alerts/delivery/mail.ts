import type { Transporter } from 'nodemailer';
import { errorMessage } from '#server/platform/errors.ts';
import type { Module } from '#server/platform/module.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import { contactOf, whyNoContact } from '#server/platform/outbound/contact.ts';
import { trustOf } from '#server/platform/outbound/dial.ts';
import { type Outbound, OutboundError } from '#server/platform/outbound/outbound.ts';
import type { Services } from '#server/platform/services.ts';
import { quoteWithout, unseal } from './failure.ts';
import { findMailServer, type MailServer } from './mail-settings.ts';
import { accessToken, forgetToken } from './mail-token.ts';
import { mailOf, type Message } from './messages.ts';

async function credentialsOf(services: Services, outbound: Outbound, server: MailServer) {
  const { username: user, sealedSecret, authentication } = server;
  if (!sealedSecret) return { auth: undefined, secrets: [] };
  const secret = unseal(services.config.dataDir, sealedSecret);
  if (authentication === 'password') return { auth: { user, pass: secret }, secrets: [secret] };

  const token = await accessToken(services, outbound, server, secret);
  return { auth: { type: 'OAuth2' as const, user, accessToken: token }, secrets: [token] };
}

/** `refusal` says what the server did not do, should `work` fail. */
async function withTransport(
  services: Services,
  outbound: Outbound,
  { server, refusal }: { server: MailServer; refusal: string },
  work: (transport: Transporter) => Promise<unknown>,
): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const { host, port, security } = server;
  const { auth, secrets } = await credentialsOf(services, outbound, server);
  const settings = {
    host,
    port,
    auth,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    tls: { secureContext: trustOf(services.config.outbound) },
  };

  await outbound.withSocket({ host, port }, async (connection) => {
    try {
      await work(createTransport({ ...settings, connection }));
    } catch (error) {
      forgetToken(services, server);
      const reason = quoteWithout(secrets, errorMessage(error));
      throw new OutboundError('failed', `${host} ${refusal}: ${reason}`);
    }
  });
}

export function sendMail(
  services: Services,
  outbound: Outbound,
  { server, to }: { server: MailServer; to: string },
  message: Message,
): Promise<void> {
  // A test must show that the secret still works.
  if (message.alerts.length === 0) forgetToken(services, server);
  const mail = {
    ...mailOf(message),
    from: { name: 'Spoor', address: server.sender },
    to: { name: '', address: to },
    messageId: `<${message.id}@${server.sender.split('@')[1]}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
  const task = { server, refusal: 'did not take the mail' };
  return withTransport(services, outbound, task, (transport) => transport.sendMail(mail));
}

/** Signs in to the mail server, and sends nothing. */
export const diagnoseMail: NonNullable<Module['diagnose']> = async (services, tenantId, trial) => {
  const check = 'mail server';
  const server = await findMailServer(services.workspace, tenantId);
  if (!server) return [];
  const held = whyNoContact(await contactOf(services, tenantId), 'delivery');
  if (held) return [{ check, result: 'skipped', detail: held }];

  const purpose = {
    tenantId,
    party: 'delivery',
    service: 'email',
    reason: 'spoor doctor',
  } as const;
  const outbound = openOutbound(services, { ...purpose, ...trial });
  const task = { server, refusal: 'cannot be used' };
  try {
    await withTransport(services, outbound, task, (transport) => transport.verify());
  } catch (error) {
    return [{ check, result: 'failed', detail: errorMessage(error) }];
  }
  const proof = server.authentication === 'oauth2' ? 'an OAuth2 token' : 'the password';
  const did = server.sealedSecret ? `accepted ${proof} of ${server.username}` : 'answered';
  return [{ check, result: 'ok', detail: `${server.host} ${did}. No mail was sent.` }];
};
