import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ErrorCode, Failure } from '#contract/route.ts';
import { AppError, asAppError, errorMessage } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';

export const STATUS: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many_requests: 429,
  internal: 500,
  unavailable: 503,
  storage_full: 507,
};

function explain(error: unknown, request: FastifyRequest): AppError {
  const known = asAppError(error);
  if (known) return known;
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
  if (status < 500 || request.raw.readableAborted) {
    return new AppError('invalid_input', errorMessage(error));
  }
  logError(`${request.method} ${request.routeOptions.url} failed`, error);
  return new AppError('internal', 'The server failed to answer. Its log has the details.');
}

export function sendFailure(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const { code, message, details } = explain(error, request);
  if (details.retryAfterSeconds) reply.header('retry-after', details.retryAfterSeconds);
  // Some scripts wait for this challenge, but in the dashboard it would open the browser's dialog.
  if (code === 'unauthenticated' && !request.headers.referer) {
    reply.header('www-authenticate', 'Basic realm="Spoor"');
  }
  // Otherwise the whole of a refused upload would be read and thrown away.
  if (code === 'too_large') reply.header('connection', 'close');
  const failure: Failure = {
    success: false,
    error: message,
    message,
    code,
    fields: details.fields,
    current: details.current,
  };
  void reply.status(STATUS[code]).send(failure);
}
