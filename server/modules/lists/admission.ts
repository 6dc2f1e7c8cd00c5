import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyRequest } from 'fastify';
import { refusal } from '#server/platform/auth/caller.ts';
import { hashToken } from '#server/platform/auth/secrets.ts';
import { AppError, forbidden, notFound } from '#server/platform/errors.ts';
import { identify } from '#server/platform/http/identify.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { findList, type List, selectLists } from './lists.ts';

const BUILD_WAIT_MS = 10_000;
const POLL_MS = 25;

/** The list that a request may read: by the list's secret, or else as one of its tenant's users. */
export async function admitReader(
  services: Services,
  request: FastifyRequest,
  guid: string,
  secret?: string,
): Promise<List> {
  if (secret) {
    const [list] = await selectLists(services.workspace, { guid });
    if (list?.secretHash === hashToken(secret)) return list;
    if (request.headers.authorization === undefined) throw notFound('A list with that secret');
  }

  return findList(services.workspace, await admitUser(services, request), guid);
}

/** Any user may read the lists of their tenant. */
export async function admitUser(
  services: Services,
  request: FastifyRequest,
): Promise<{ tenantId: number }> {
  const caller = await identify(request, services);
  if (!caller) {
    const message = 'Use the list’s secret address, or send your e-mail address and an API key.';
    throw new AppError('unauthenticated', message);
  }
  const reason = refusal(caller, 'viewer');
  if (reason) throw forbidden(reason);
  return caller;
}

/** Reads a list again until it passes a test, or the time is up. */
export async function waitForList(
  { workspace }: Services,
  given: List,
  waitMs: number,
  isReady: (list: List) => boolean | Promise<boolean>,
): Promise<List> {
  const deadline = performance.now() + waitMs;
  let list = given;
  while (list.error === null && !(await isReady(list)) && performance.now() < deadline) {
    await sleep(POLL_MS);
    list = await findList(workspace, list, list.guid);
  }
  return list;
}

/** A reader keeps its last copy after a 503, so half a list or a stale one is never sent. */
export async function whenReady(services: Services, given: List): Promise<List> {
  const list = await waitForList(services, given, BUILD_WAIT_MS, ({ isBuilt }) => isBuilt);
  if (list.isBuilt && list.error === null) return list;
  const message = list.error ? 'The list could not be updated.' : 'The list is still being built.';
  throw new AppError('unavailable', `${message} Try again later.`, { retryAfterSeconds: 60 });
}

/** A reader keeps its last copy after a 503, so that is the answer to any failure of ours. */
export function asUnavailable(error: unknown): AppError {
  if (error instanceof AppError) return error;
  logError('A list could not be served', error);
  const message = 'The list could not be read. Try again later.';
  return new AppError('unavailable', message, { retryAfterSeconds: 60 });
}
