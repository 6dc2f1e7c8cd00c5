// OAuth2 client credentials (RFC 6749, 4.4). Nodemailer signs in with the token, but has no such
// grant, and its own requests would pass by our address rules, proxy and authorities.
import { z } from 'zod';
import { MINUTE_MS } from '#contract/time.ts';
import { type HttpReply, type Outbound, retryTimeOf } from '#server/platform/outbound/outbound.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { DeliveryFailure, quoteWithout } from './failure.ts';
import type { MailServer } from './mail-settings.ts';

const MAX_REPLY_BYTES = 256 * 1024;
const RENEW_EARLY_MS = 5 * MINUTE_MS;

const granted = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().catch(0),
});
const refused = z.object({ error: z.string(), error_description: z.string().catch('') });

interface Token {
  text: string;
  until: number;
  /** The settings that it was fetched with. */
  settings: string;
}

/** By tenant. Microsoft refuses a client that asks for a token with every mail. */
const tokensOf = perInstance(() => new Map<number, Token>());

function jsonOf({ body }: HttpReply): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return null;
  }
}

async function fetchToken(outbound: Outbound, server: MailServer, secret: string): Promise<Token> {
  const { tokenUrl, clientId, scope } = server;
  const form = { grant_type: 'client_credentials', client_id: clientId, client_secret: secret };
  const reply = await outbound.http({
    url: tokenUrl,
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
    body: new URLSearchParams({ ...form, ...(scope && { scope }) }).toString(),
    redirects: 0,
    maxBytes: MAX_REPLY_BYTES,
  });

  const json = jsonOf(reply);
  const grant = granted.safeParse(json).data;
  if (grant && reply.status === 200) {
    const until = Date.now() + grant.expires_in * 1000 - RENEW_EARLY_MS;
    return { text: grant.access_token, until, settings: JSON.stringify(server) };
  }
  const refusal = refused.safeParse(json).data;
  const reason = refusal
    ? quoteWithout([secret], `${refusal.error}. ${refusal.error_description}`)
    : `it answered HTTP ${reply.status}, and not as a token endpoint does.`;
  const message = `${new URL(tokenUrl).host} gave no token: ${reason}`;
  throw new DeliveryFailure(message, retryTimeOf(reply, Date.now()));
}

export async function accessToken(
  services: Services,
  outbound: Outbound,
  server: MailServer,
  secret: string,
): Promise<string> {
  const known = tokensOf(services).get(server.tenantId);
  if (known?.settings === JSON.stringify(server) && known.until > Date.now()) return known.text;
  const token = await fetchToken(outbound, server, secret);
  tokensOf(services).set(server.tenantId, token);
  return token.text;
}

export function forgetToken(services: Services, { tenantId }: MailServer): void {
  tokensOf(services).delete(tenantId);
}
