import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpReply, HttpRequest, Outbound } from '#server/platform/outbound/outbound.ts';

const GATEWAY_ERRORS = new Set([502, 503, 504]);
const PAUSES_MS = [500, 2000];

/** For a service that often takes over a minute, or whose gateway fails once and then answers. */
export async function askSlowService(outbound: Outbound, request: HttpRequest): Promise<HttpReply> {
  const send = (): Promise<HttpReply> => outbound.http({ ...request, slow: true });
  let reply = await send();
  for (const pause of PAUSES_MS) {
    if (!GATEWAY_ERRORS.has(reply.status)) break;
    await sleep(pause);
    reply = await send();
  }
  return reply;
}
