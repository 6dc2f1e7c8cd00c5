import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, MINUTE_MS } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { openOutbound, type Purpose } from '#server/platform/outbound/client.ts';
import type { Outbound } from '#server/platform/outbound/outbound.ts';
import { perInstance, type Services } from '#server/platform/services.ts';
import { type FaultState, ServiceFault } from '#server/providers/service.ts';
import { endedWith, keyOf, perMinuteOf, type ProviderSource, saveSource } from './catalogue.ts';
import { asFault } from './faults.ts';
import { RateLimiter } from './rate-limiter.ts';

/** Each target is another server, and one that hangs must not keep the rest waiting. */
const TARGETS_AT_ONCE = 6;

export interface Reply {
  state: 'found' | 'empty' | FaultState;
  message: string | null;
  items: JsonObject[];
  retryAt: number | null;
}

/** A question that only tests a provider, so one page of the reply is enough. */
export type Trial = Pick<Purpose, 'signal' | 'onReply'>;

function rateLimited(outbound: Outbound, takeTurn: () => Promise<void>): Outbound {
  return {
    http: (request) => takeTurn().then(() => outbound.http(request)),
    exchange: (endpoint, text) => takeTurn().then(() => outbound.exchange(endpoint, text)),
    certificate: (endpoint) => takeTurn().then(() => outbound.certificate(endpoint)),
    dns: (name, type) => takeTurn().then(() => outbound.dns(name, type)),
    withSocket: (endpoint, work) => takeTurn().then(() => outbound.withSocket(endpoint, work)),
  };
}

/** Puts questions to providers at their rates. It lives on the serving thread, and only waits. */
class Asker {
  private readonly limiters = new Map<string, RateLimiter>();
  private readonly remembered = new Map<string, { until: number; kept: unknown }>();
  /** When each question that is under way was put, by its id. */
  readonly askedAt = new Map<number, number>();
  readonly stopping = new AbortController();

  constructor(private readonly services: Services) {}

  /** Without a key a provider counts by our address, so tenants then share one budget. */
  limiterOf(source: ProviderSource): RateLimiter {
    const { name, address, stored, service } = source;
    // An admin who raises the rate has a plan to which the free quotas do not apply.
    const perMinute = perMinuteOf(source);
    const { perSecond, perHour, perDay } = service;
    const rate = {
      perMinute,
      ...(perMinute <= service.perMinute && { perSecond, perHour, perDay }),
    };
    const id = [name, address, stored.sealedKey].join(' ');
    const limiter =
      this.limiters.get(id) ??
      new RateLimiter(rate, source.kind === 'target' ? TARGETS_AT_ONCE : 1);
    limiter.rate = rate;
    this.limiters.set(id, limiter);
    return limiter;
  }

  /** It never throws: the reply says how it ended. */
  async ask(source: ProviderSource, subject: Value, reason: string, trial?: Trial): Promise<Reply> {
    const { tenantId, name, kind, service, address } = source;
    const limiter = this.limiterOf(source);
    const { signal, onReply } = trial ?? { signal: this.stopping.signal };
    const purpose = { tenantId, party: kind, service: name, subject: subject.text, reason, signal };
    const outbound = rateLimited(openOutbound(this.services, { ...purpose, onReply }), () =>
      this.takeTurn(limiter),
    );
    const { addresses } = this.services.config.outbound;
    const key = keyOf(this.services, source);

    let items: JsonObject[] = [];
    try {
      const call = { subject, address, addresses, key, outbound, remember: this.remember };
      for await (const page of service.ask(call)) {
        items = items.concat(page);
        if (trial && items.length > 0) break;
      }
      return { state: items.length > 0 ? 'found' : 'empty', message: null, items, retryAt: null };
    } catch (error) {
      const { state, message, retryAt: asked } = asFault(error, signal);
      const now = Date.now();
      const retryAt =
        state === 'rate-limited' ? Math.min(asked ?? now + MINUTE_MS, now + DAY_MS) : null;
      // RDAP is many registries, and one's limit says nothing of the others.
      if (retryAt && !service.topics.includes('registration')) limiter.pauseUntil(retryAt);
      return { state: items.length > 0 ? 'cut-short' : state, message, items, retryAt };
    }
  }

  /** That a target does not answer says nothing of the health of a source. */
  async recordHealth(
    source: ProviderSource,
    { state, message }: Pick<Reply, 'state' | 'message'>,
  ): Promise<void> {
    const worked = state === 'found' || state === 'empty' || state === 'cut-short';
    if (!worked && source.kind === 'target') return;
    await saveSource(this.services.workspace, source, endedWith(worked ? null : message));
  }

  private async takeTurn(limiter: RateLimiter): Promise<void> {
    for (let now = Date.now(); limiter.nextCallAt(now) > now; now = Date.now()) {
      const at = limiter.nextCallAt(now);
      if (at - now > MINUTE_MS) throw new ServiceFault('rate-limited', 'Its quota is used up.', at);
      await sleep(at - now, undefined, { signal: this.stopping.signal });
    }
    limiter.countCall(Date.now());
  }

  private readonly remember = async <Kept>(name: string, load: () => Promise<Kept>) => {
    const known = this.remembered.get(name);
    if (known && known.until > Date.now()) return known.kept as Kept;
    const kept = await load();
    this.remembered.set(name, { until: Date.now() + DAY_MS, kept });
    return kept;
  };
}

export const askerOf = perInstance((services) => new Asker(services));
