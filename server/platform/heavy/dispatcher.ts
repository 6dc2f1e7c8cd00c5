import {
  type HttpReply,
  answerWith,
  type AnyCall,
  handlerOf,
} from '#server/platform/http/answer.ts';
import type { DeclaredRoute } from '#server/platform/http/contract-routes.ts';
import type { Services } from '#server/platform/services.ts';
import { limitServices, looksHeavy, TooHeavy } from './limits.ts';
import { HeavyThreads } from './threads.ts';

type Answerer = (call: AnyCall, lacking: string) => Promise<HttpReply>;

/** Runs each handler on the main thread, or in another once its request proves heavy. */
export class Dispatcher {
  private readonly threads: HeavyThreads;
  private readonly limited: Services;

  constructor(private readonly services: Services) {
    this.threads = new HeavyThreads(services.config);
    this.limited = limitServices(services);
  }

  answererOf({ key, method, route }: DeclaredRoute): Answerer {
    const { module, handler } = handlerOf(this.services.modules, key);
    const here: Answerer = (call, lacking) => answerWith(route, handler(call), lacking);
    if (!this.services.config.threads || !module.movable || route.upload) return here;

    // An edit is never started twice, so it moves at the outset or not at all.
    const isRead = method === 'GET' || route.access === 'viewer';
    const services = isRead ? this.limited : this.services;

    return async (call, lacking) => {
      const { input, caller, exchange } = call;
      if (!caller || caller.via === 'sensor') return here(call, lacking);
      try {
        if (!looksHeavy(input)) return await here({ ...call, services }, lacking);
      } catch (error) {
        if (!(error instanceof TooHeavy)) throw error;
      }
      const { legacyPrefix, clientAddress } = exchange;
      return this.threads.answer({
        route: key,
        input,
        caller,
        legacyPrefix,
        clientAddress,
        lacking,
      });
    };
  }

  stop(): Promise<void> {
    return this.threads.stop();
  }
}
