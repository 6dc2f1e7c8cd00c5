import { expect } from 'vitest';
import { sendExactly } from './send-exactly.ts';
import * as is from './shapes.ts';

/** Calls a route, checks its reply against the shape, and returns it. */
export async function checkReply(instance, route, body, shape) {
  const [method, path] = route.split(' ');
  const reply = await sendExactly(
    instance,
    method,
    path,
    body,
    body && { 'content-type': 'application/json' },
  );
  const problems =
    reply.status === 200 ? is.mismatches(reply.body, shape) : [JSON.stringify(reply.body)];
  expect.soft([...new Set(problems)].slice(0, 5), route).toEqual([]);
  return reply.body;
}
