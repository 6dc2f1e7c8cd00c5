import type * as OpenId from 'openid-client';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import type { SsoConfig } from '#server/platform/config.ts';
import { AppError, errorMessage, notFound } from '#server/platform/errors.ts';
import { openOutbound } from '#server/platform/outbound/client.ts';
import { OutboundError } from '#server/platform/outbound/outbound.ts';
import { openSecret, sealSecret } from '#server/platform/outbound/secrets.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { type Profile, profileOf } from './claims.ts';

const MOST_QUOTED = 300;
const TICKET_MS = 10 * 60_000;
/**
 * A link needs a fresh login, or whoever is still signed in at the provider in this browser would
 * get it. `prompt=login` would do too, but makes Authentik ask twice.
 */
const FRESH_LOGIN_SECONDS = 60;

/** What proves whose account a person gets, where the provider's word on their address cannot. */
export type Binding = { invitation: string } | { userId: number };

/** Sealed, and kept by the browser that began the sign-in, so that no other can finish it. */
interface Ticket {
  expectedState: string;
  expectedNonce: string;
  pkceCodeVerifier: string;
  expiresAt: number;
  binding?: Binding;
}

export interface SignOn {
  issuer: string;
  subject: string;
  binding?: Binding;
  /** It may call the provider again, which someone who is already linked never needs. */
  readProfile(): Promise<Profile>;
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

const refusal = z.object({ error: z.string(), error_description: z.string().catch('') });
const otherIssuer = z.object({
  cause: z.object({ attribute: z.literal('issuer'), body: z.object({ issuer: z.string() }) }),
});
const challenge = z.object({ status: z.literal(401) });

function reasonOf(error: unknown): string {
  const refused = refusal.safeParse(error).data;
  if (refused) {
    // Entra ID's further lines hold only ids for its support.
    const [said = ''] = refused.error_description.split(/[\r\n]/);
    return `the provider answered ${refused.error}. ${said}`.trim().slice(0, MOST_QUOTED);
  }
  const issuer = otherIssuer.safeParse(error).data?.cause.body.issuer;
  if (issuer) {
    return `the provider calls its issuer ${issuer}, so --oidc-issuer must be exactly that.`;
  }
  if (challenge.safeParse(error).success) {
    return 'the provider refused Spoor’s client id or secret.';
  }
  return `${errorMessage(error)}.`;
}

function explain(error: unknown): AppError {
  const cause =
    error instanceof Error && error.cause instanceof OutboundError ? error.cause : error;
  if (cause instanceof OutboundError) {
    return new AppError('unavailable', `The sign-in provider could not be asked. ${cause.message}`);
  }
  return new AppError('forbidden', `Single sign-on failed: ${reasonOf(error)}`);
}

/** HTTP Basic. The library also escapes `-_.~`, which Authentik does not decode and nobody needs. */
function basicProof(secret: string): OpenId.ClientAuth {
  return (_provider, { client_id: id }, _body, headers) => {
    const pair = `${encodeURIComponent(id)}:${encodeURIComponent(secret)}`;
    headers.set('authorization', `Basic ${btoa(pair)}`);
  };
}

async function discover(services: Services, sso: SsoConfig): Promise<OpenId.Configuration> {
  const client = await import('openid-client');
  const issuer = new URL(sso.issuer);
  const proof = sso.clientSecret ? basicProof(sso.clientSecret) : client.None();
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

export function beginSignOn(
  services: Services,
  binding?: Binding,
): Promise<{ url: string; ticket: string }> {
  return withProvider(services, async (client, provider) => {
    const ticket: Ticket = {
      expectedState: client.randomState(),
      expectedNonce: client.randomNonce(),
      pkceCodeVerifier: client.randomPKCECodeVerifier(),
      expiresAt: Date.now() + TICKET_MS,
      binding,
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: services.config.baseUrl + pages.signOnReturn(),
      scope: 'openid email profile',
      state: ticket.expectedState,
      nonce: ticket.expectedNonce,
      code_challenge: await client.calculatePKCECodeChallenge(ticket.pkceCodeVerifier),
      code_challenge_method: 'S256',
      ...(binding && { max_age: String(FRESH_LOGIN_SECONDS) }),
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
): Promise<SignOn> {
  const { baseUrl, dataDir } = services.config;
  const ticket = readTicket(dataDir, sealed);
  const returned = new URL(baseUrl + pages.signOnReturn());
  returned.search = query;

  return withProvider(services, async (client, provider) => {
    const tokens = await client.authorizationCodeGrant(provider, returned, ticket);
    const claims = tokens.claims();
    if (!claims) throw new Error('the provider sent no ID token');

    const { iss: issuer, sub: subject } = claims;
    const readProfile = async (): Promise<Profile> => {
      // Many providers keep the address out of the token itself. A binding needs none.
      if (claims.email || (ticket.binding && claims.preferred_username)) return profileOf(claims);
      const asking = () => client.fetchUserInfo(provider, tokens.access_token, subject);
      return profileOf(await withProvider(services, asking));
    };
    return { issuer, subject, binding: ticket.binding, readProfile };
  });
}
