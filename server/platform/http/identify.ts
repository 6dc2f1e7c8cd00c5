import { parse, serialize } from 'cookie';
import type { FastifyRequest } from 'fastify';
import type { Caller, Sensor } from '#server/platform/auth/caller.ts';
import { checkApiKey, checkSession, SESSION_MS } from '#server/platform/auth/credentials.ts';
import type { Config } from '#server/platform/config.ts';
import { AppError } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';

const SESSION_COOKIE = 'spoor_session';

export function sessionTokenOf({ headers }: FastifyRequest): string | undefined {
  return headers.cookie === undefined ? undefined : parse(headers.cookie)[SESSION_COOKIE];
}

export function sessionCookie(token: string | null, config: Config): string {
  return serialize(SESSION_COOKIE, token ?? '', {
    path: '/',
    httpOnly: true,
    sameSite: 'lax',
    secure: config.baseUrl.startsWith('https:'),
    maxAge: token ? SESSION_MS / 1000 : 0,
  });
}

export function basicCredentials({
  headers,
}: FastifyRequest): { username: string; secret: string } | null {
  const [, encoded] = /^basic +(\S+)$/i.exec(headers.authorization ?? '') ?? [];
  if (!encoded) return null;
  const [username = '', ...rest] = Buffer.from(encoded, 'base64').toString().split(':');
  return { username, secret: rest.join(':').trim() };
}

/** Who sent a request. Wrong credentials throw; none at all, or an ended session, give null. */
export async function identify(
  request: FastifyRequest,
  services: Services,
): Promise<Caller | Sensor | null> {
  const token = sessionTokenOf(request);
  const { authorization } = request.headers;
  if (authorization === undefined) return token ? checkSession(services.workspace, token) : null;

  const credentials = basicCredentials(request);
  if (!credentials) {
    throw new AppError(
      'unauthenticated',
      'Use HTTP Basic, with your e-mail address and an API key.',
    );
  }
  return checkApiKey(services.workspace, credentials);
}
