import { setMaxListeners } from 'node:events';
import type { Tenant } from '#server/platform/auth/tenants.ts';
import { type HttpReply, OutboundError } from '#server/platform/outbound/outbound.ts';
import type { Services } from '#server/platform/services.ts';
import { checkStore } from './data.ts';
import type { Diagnosis } from './diagnosis.ts';
import { checkClock, checkProxy, skewOf } from './network.ts';
import { checkSources, type Trial } from './sources.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Checks, for `spoor doctor`, an outside service that a tenant has set up in the module. */
    diagnose?(services: Services, tenantId: number, trial: Trial): Promise<Diagnosis[]>;
  }
}

const PATIENCE_MS = 55_000;

/** The checks that need an open data folder. Only the outbound log is written to. */
export async function examine(services: Services, tenants: Tenant[]): Promise<Diagnosis[]> {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const overdue = new OutboundError('timeout', `It did not answer within ${PATIENCE_MS / 1000} s.`);
  const deadline = setTimeout(() => ending.abort(overdue), PATIENCE_MS);
  const skews: number[] = [];
  const trial = { signal: ending.signal, onReply: (reply: HttpReply) => skews.push(skewOf(reply)) };

  const byTenant = tenants.map(async ({ id, name }) => {
    const prefix = tenants.length > 1 ? `${name}: ` : '';
    const found = await Promise.all([
      checkSources(services, id, trial),
      ...services.modules.map(async (module) => module.diagnose?.(services, id, trial) ?? []),
    ]);
    return found.flat().map((each) => ({ ...each, check: prefix + each.check }));
  });
  const sources = (await Promise.all(byTenant).finally(() => clearTimeout(deadline))).flat();

  const proxy = await checkProxy(services.config, sources);
  return [await checkStore(services), proxy, checkClock(skews), ...sources];
}
