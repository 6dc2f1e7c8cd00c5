import type { ServerResponse } from 'node:http';
import type { JsonObject } from '#server/lib/json.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Exchange } from '#server/platform/module.ts';
import { cancelledError } from '#server/platform/pool/cancellation.ts';
import { asksForMuch, isHeavy } from '#server/platform/pool/heavy-routes.ts';
import type { Pool, Requester } from '#server/platform/pool/pool.ts';
import { readSpool } from '#server/platform/pool/spool.ts';
import type { Offload, TaskRunner } from '#server/platform/pool/tasks.ts';
import type { Services } from '#server/platform/services.ts';
import { answerWith, type AnyCall, handlerOf, type HttpReply } from './answer.ts';
import { type Endpoint, endpoints } from './contract-routes.ts';

/** A request that has been admitted, checked and counted, as plain data. */
interface PooledRequest {
  endpoint: string;
  input: JsonObject;
  caller: Caller;
  clientAddress: string;
  lacking: string;
}

declare module '#server/platform/pool/tasks.ts' {
  interface Tasks {
    request: { input: PooledRequest; result: Omit<HttpReply, 'body'> };
  }
}

type Dispatcher = (call: AnyCall, lacking: string, response: ServerResponse) => Promise<HttpReply>;

/** Most requests never use the pool, so the signal is made only when it is asked for. */
function endOf(response: ServerResponse): Requester['ended'] {
  let controller: AbortController | undefined;
  return () => {
    if (controller) return controller.signal;
    controller = new AbortController();
    // A socket that waits for the pool is not idle. One whose reader has stalled is.
    response.on('timeout', () => response.headersSent && response.destroy());
    if (response.closed) controller.abort();
    else response.once('close', () => controller?.abort());
    return controller.signal;
  };
}

/**
 * Runs an endpoint's handler in the pool if the request is heavy. Otherwise it runs here, and only
 * its large reads of sightings go to the pool.
 */
export function dispatcherOf(services: Services, pool: Pool, endpoint: Endpoint): Dispatcher {
  const { id, key, route } = endpoint;
  const { module, handler } = handlerOf(services.modules, key);
  const rules = module.heavy?.filter(({ routes }) => routes.some((each) => each === key)) ?? [];
  const isEdit = !key.startsWith('GET ') && route.access !== 'viewer';

  async function belongsInPool(input: JsonObject): Promise<boolean> {
    if (!module.movable || route.upload) return false;
    for (const rule of rules) if (await isHeavy(rule, services, input)) return true;
    return asksForMuch(input);
  }

  return async (call, lacking, response) => {
    const { input, caller, exchange } = call;
    if (!services.config.threads || !caller || caller.via === 'sensor') {
      return answerWith(endpoint, handler(call), lacking);
    }
    const requester = { userId: caller.userId, isEdit, ended: endOf(response) };
    const offload: Offload = (name, task) => pool.run(requester, name, task);
    if (!(await belongsInPool(input))) {
      const checkWanted = (): void => {
        if (response.closed && !isEdit) throw cancelledError();
      };
      const answering = handler({ ...call, services: services.withPool(offload, checkWanted) });
      return answerWith(endpoint, answering, lacking);
    }
    const { clientAddress } = exchange;
    const request = { endpoint: id, input, caller, clientAddress, lacking };
    const { result, text } = await offload('request', request);
    return { ...result, body: typeof text === 'string' ? text : readSpool(text) };
  };
}

function onlyOnMainThread(): never {
  throw new Error('The handlers of a movable module cannot use the session or the request body');
}

/** The pool's half: runs the handler of a heavy request. */
export function requestRunner(services: Services): TaskRunner<'request'> {
  return async ({ endpoint: id, input, caller, clientAddress, lacking }) => {
    const endpoint = endpoints.find((each) => each.id === id);
    if (!endpoint) throw new Error(`The contract has no route ${id}`);
    const exchange: Exchange = {
      clientAddress,
      sessionToken: undefined,
      setSessionToken: onlyOnMainThread,
      get body() {
        return onlyOnMainThread();
      },
    };
    const { handler } = handlerOf(services.modules, endpoint.key);
    const answering = handler({ input, caller, services, exchange });
    const { body, ...result } = await answerWith(endpoint, answering, lacking);
    return { result, text: typeof body === 'string' ? [body] : body };
  };
}
