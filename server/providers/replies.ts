import { isObject, type JsonObject } from '#server/lib/json.ts';
import { type HttpReply, retryTimeOf } from '#server/platform/outbound/outbound.ts';
import { ServiceFault } from './service.ts';

export function isWebPage(start: string): boolean {
  return /^\s*(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body)\b/is.test(start.slice(0, 4096));
}

export function unexpected(text: string): ServiceFault {
  const message = isWebPage(text)
    ? 'It answered with a web page instead of data.'
    : 'Its reply is not in the documented form.';
  return new ServiceFault('failed', message);
}

/** Throws unless the status is 200. A refusal is about the key only where the service takes one. */
export function requireOk(reply: HttpReply, { keyed = true } = {}): HttpReply {
  const { status } = reply;
  if (status === 200) return reply;
  if (status === 429) {
    const retryAt = retryTimeOf(reply, Date.now());
    throw new ServiceFault('rate-limited', 'Its rate limit is reached (HTTP 429).', retryAt);
  }
  if (keyed && (status === 401 || status === 403)) {
    throw new ServiceFault('needs-key', `It needs a valid key (HTTP ${status}).`);
  }
  throw new ServiceFault('failed', `It answered with HTTP ${status}.`);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw unexpected(text);
  }
}

export function jsonObject(reply: HttpReply): JsonObject {
  const parsed = parseJson(reply.body.toString());
  if (!isObject(parsed)) throw unexpected('');
  return parsed;
}

/** A missing list is a failure: only an empty one says that nothing is known. */
export function requireList(value: unknown): JsonObject[] {
  if (!Array.isArray(value) || !value.every(isObject)) throw unexpected('');
  return value;
}

/** An empty list beside a sign of an error does not say that nothing is known. */
export function requireListIn(body: JsonObject, field: string): JsonObject[] {
  const items = requireList(body[field]);
  const { error, errors, success, responseCode, status } = body;
  const hasFailed =
    success === false ||
    [error, errors].some((each) => (Array.isArray(each) ? each.length > 0 : each)) ||
    [responseCode, status].some((code) => Number(code) >= 400 || code === 'error');
  if (hasFailed && items.length === 0) throw new ServiceFault('failed', 'It reported an error.');
  return items;
}

export function withheldRecords(): ServiceFault {
  return new ServiceFault('failed', 'It says that it holds records, but sent none.');
}

/** A 404 says "nothing known" only in the service's own words, since a wrong address gives one too. */
export function isUnknown(reply: HttpReply, wording: RegExp): boolean {
  const text = reply.body.toString();
  return reply.status === 404 && !isWebPage(text) && wording.test(text);
}
