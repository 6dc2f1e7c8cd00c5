import { parentPort, workerData } from 'node:worker_threads';
import { modules } from '#server/modules/registry.ts';
import type { Config } from '#server/platform/config.ts';
import type { HeavyCall } from '#server/platform/heavy/threads.ts';
import { type HttpReply, answerWith, handlerOf } from '#server/platform/http/answer.ts';
import { declaredRoutes } from '#server/platform/http/contract-routes.ts';
import type { Exchange } from '#server/platform/module.ts';
import { serveCalls } from '#server/platform/worker-calls.ts';
import { openServices } from '#server/store/data-folder.ts';

const services = openServices({ ...(workerData as Config), threads: false }, modules);

function onlyOnMainThread(): never {
  throw new Error('The handlers of a movable module cannot use the session or the request body');
}

async function answer(call: HeavyCall): Promise<HttpReply<Uint8Array<ArrayBuffer>>> {
  const { input, caller, legacyPrefix, clientAddress, lacking } = call;
  const declared = declaredRoutes.find(({ key }) => key === call.route);
  if (!declared) throw new Error(`The contract has no route ${call.route}`);
  const exchange: Exchange = {
    legacyPrefix,
    clientAddress,
    sessionToken: undefined,
    setSessionToken: onlyOnMainThread,
    get body() {
      return onlyOnMainThread();
    },
  };
  const { handler } = handlerOf(modules, declared.key);
  const answering = handler({ input, caller, services, exchange });
  const { body, ...labels } = await answerWith(declared.route, answering, lacking);
  return { ...labels, body: new TextEncoder().encode(body) };
}

serveCalls(parentPort, answer, ({ body }) => [body.buffer]);
