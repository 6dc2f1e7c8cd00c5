import { errorCode, errorMessage } from '#server/platform/errors.ts';
import { OutboundError } from './outbound.ts';

const TIMEOUT = /^(?:ETIMEOUT|ETIMEDOUT|UND_ERR_\w+_TIMEOUT)$/;
const NO_NAME = /^(?:ENOTFOUND|EAI_\w+)$/;
const NO_ROUTE = /^(?:ENETUNREACH|EHOSTUNREACH|ENETDOWN)$/;
const CUT_OFF = /^(?:ECONNRESET|EPIPE|Z_\w+|UND_ERR_(?:SOCKET|RES_CONTENT_LENGTH_MISMATCH))$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

export function timedOut(host: string, ms: number): OutboundError {
  return new OutboundError('timeout', `${host} did not answer within ${ms / 1000} s.`);
}

export function unresolved(host: string): OutboundError {
  return new OutboundError('unreachable', `The name ${host} does not resolve.`);
}

const refusal = (host: string): string => `${host} refused the connection.`;

/** Whether a call failed because nothing is there: the host has no address, or the port is closed. */
export function saysNothingIsThere(message: string | null, host: string): boolean {
  const withoutPort = message?.replace(/:\d+ /, ' ');
  return withoutPort === unresolved(host).message || withoutPort === refusal(host);
}

/** Puts a socket's or a resolver's error in words. */
export function explain(error: unknown, host: string, timeoutMs: number): OutboundError {
  if (error instanceof OutboundError) return error;
  const code = errorCode(error);
  if (TIMEOUT.test(code)) return timedOut(host, timeoutMs);
  if (NO_NAME.test(code)) return unresolved(host);
  if (NO_ROUTE.test(code)) return new OutboundError('unreachable', `There is no route to ${host}.`);

  const failed = (message: string): OutboundError => new OutboundError('failed', message);
  if (code === 'ECONNREFUSED') return failed(refusal(host));
  if (code === 'ESERVFAIL' || code === 'EREFUSED') {
    return failed('The name server could not answer.');
  }
  if (CUT_OFF.test(code)) return failed(`The reply of ${host} was cut off.`);
  if (UNTRUSTED.test(code)) {
    const advice = 'The operator can add an authority with --extra-ca.';
    return failed(`The certificate of ${host} is not trusted (${code}). ${advice}`);
  }
  if (code.startsWith('ERR_SSL')) return failed(`${host} did not complete a TLS handshake.`);
  return failed(`The call to ${host} failed: ${errorMessage(error)}`);
}
