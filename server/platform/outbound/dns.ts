import { Resolver } from 'node:dns/promises';
import { errorCode } from '#server/platform/errors.ts';
import type { DnsType } from './outbound.ts';

const NO_RECORDS = new Set(['ENODATA', 'ENOTFOUND']);

const QUERIES: Record<DnsType, (resolver: Resolver, name: string) => Promise<string[]>> = {
  A: (resolver, name) => resolver.resolve4(name),
  AAAA: (resolver, name) => resolver.resolve6(name),
  CNAME: (resolver, name) => resolver.resolveCname(name),
  NS: (resolver, name) => resolver.resolveNs(name),
  PTR: (resolver, name) => resolver.resolvePtr(name),
  MX: async (resolver, name) =>
    (await resolver.resolveMx(name)).map(({ priority, exchange }) => `${priority} ${exchange}`),
  SOA: async (resolver, name) => [(await resolver.resolveSoa(name)).nsname],
  TXT: async (resolver, name) => (await resolver.resolveTxt(name)).map((parts) => parts.join('')),
};

/** Asks these name servers, or the machine's own if none is given. */
export async function queryDns(
  servers: readonly string[],
  question: { name: string; type: DnsType },
  signal: AbortSignal,
): Promise<string[]> {
  const resolver = new Resolver();
  if (servers.length > 0) resolver.setServers(servers);
  const cancel = (): void => resolver.cancel();
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  try {
    return await QUERIES[question.type](resolver, question.name);
  } catch (error) {
    if (NO_RECORDS.has(errorCode(error))) return [];
    throw error;
  } finally {
    signal.removeEventListener('abort', cancel);
  }
}
