import type * as OpenId from 'openid-client';
import { pages } from '#contract/pages.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import type { SsoConfig } from '#server/platform/config.ts';
import { AppError, errorMessage, notFound } from '#server/platform/errors.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import { OutboundError } from '#server/platform/outbound/outbound.ts';
import { openSecret, sealSecret } from '#server/platform/outbound/secrets.ts';
import { perInstance, type Services } from '#server/platform/services.ts';

const TICKET_MS = 10 * 60_000;

/** Sealed, and kept by the browser that began the sign-in, so that no other can finish it. */
interface Ticket {
  expectedState: string;
  expectedNonce: string;
  pkceCodeVerifier: string;
  expiresAt: number;
}

export interface Identity {
  issuer: string;
  subject: string;
  name: string;
  /** Only an address that the provider says it has verified. */
  email: string | null;
}

/** Calls go through the one outbound client, and are listed in the operator's outbound log. */
function guardedFetch(services: Services): OpenId.CustomFetch {
  return async (url, { method, headers, body }) => {
    const operator = selectUsers(services.workspace).where('operator', '=', 1);
    const { tenantId } = await operator.executeTakeFirstOrThrow();
    const purpose = {
      tenantId,
      party: 'sign-in',
      service: 'OpenID Connect',
      reason: 'Sign-in',
    } as const;
    const reply = await openOutbound(services, purpose).http({
      url,
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body?.toString(),
      redirects: 0,
    });
    return new Response(reply.body.toString(), { status: reply.status, headers: reply.headers });
  };
}

function explain(error: unknown): AppError {
  const cause =
    error instanceof Error && error.cause instanceof OutboundError ? error.cause : error;
  if (cause instanceof OutboundError) {
    return new AppError('unavailable', `The sign-in provider could not be asked. ${cause.message}`);
  }
  const said = error instanceof Error && 'error' in error ? ` (${String(error.error)})` : '';
  return new AppError('forbidden', `Single sign-on failed: ${errorMessage(error)}${said}.`);
}

async function discover(services: Services, sso: SsoConfig): Promise<OpenId.Configuration> {
  const client = await import('openid-client');
  const issuer = new URL(sso.issuer);
  const proof = sso.clientSecret ? client.ClientSecretBasic(sso.clientSecret) : client.None();
  return client.discovery(issuer, sso.clientId, undefined, proof, {
    [client.customFetch]: guardedFetch(services),
    // The flag accepts plain HTTP only on loopback.
    execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [],
  });
}

const discovered = perInstance((): { provider?: OpenId.Configuration } => ({}));

async function withProvider<Result>(
  services: Services,
  work: (client: typeof OpenId, provider: OpenId.Configuration) => Promise<Result>,
): Promise<Result> {
  const { sso } = services.config;
  if (!sso) throw notFound('A provider for single sign-on');
  try {
    const provider = (discovered(services).provider ??= await discover(services, sso));
    return await work(await import('openid-client'), provider);
  } catch (error) {
    throw explain(error);
  }
}

export function beginSignOn(services: Services): Promise<{ url: string; ticket: string }> {
  return withProvider(services, async (client, provider) => {
    const ticket: Ticket = {
      expectedState: client.randomState(),
      expectedNonce: client.randomNonce(),
      pkceCodeVerifier: client.randomPKCECodeVerifier(),
      expiresAt: Date.now() + TICKET_MS,
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: services.config.baseUrl + pages.signOnReturn(),
      scope: 'openid email profile',
      state: ticket.expectedState,
      nonce: ticket.expectedNonce,
      code_challenge: await client.calculatePKCECodeChallenge(ticket.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, ticket: sealSecret(services.config.dataDir, JSON.stringify(ticket)) };
  });
}

function readTicket(dataDir: string, sealed: string): Ticket {
  const text = openSecret(dataDir, sealed);
  const ticket = text?.startsWith('{"expectedState"') ? (JSON.parse(text) as Ticket) : null;
  if (ticket && ticket.expiresAt > Date.now()) return ticket;
  throw new AppError(
    'forbidden',
    'This sign-in took too long, or began in another tab. Start again.',
  );
}

export async function finishSignOn(
  services: Services,
  sealed: string,
  query: string,
): Promise<Identity> {
  const { baseUrl, dataDir } = services.config;
  const ticket = readTicket(dataDir, sealed);
  const returned = new URL(baseUrl + pages.signOnReturn());
  returned.search = query;

  return withProvider(services, async (client, provider) => {
    const tokens = await client.authorizationCodeGrant(provider, returned, ticket);
    const claims = tokens.claims();
    if (!claims) throw new Error('the provider sent no ID token');
    // Many providers keep the address out of the token itself.
    const about = claims.email
      ? claims
      : await client.fetchUserInfo(provider, tokens.access_token, claims.sub);
    const isVerified = String(about.email_verified) === 'true' && typeof about.email === 'string';
    return {
      issuer: claims.iss,
      subject: claims.sub,
      name: typeof about.name === 'string' ? about.name.slice(0, 100) : '',
      email: isVerified ? String(about.email).toLowerCase() : null,
    };
  });
}
