import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { queryDns } from './dns.ts';

/** The two steps of dialling. Tests of the address rules substitute both. */
export interface Network {
  /** A name's addresses, in the order in which to try them. */
  resolve(host: string, signal: AbortSignal): Promise<string[]>;
  connect(address: string, port: number, signal: AbortSignal): Promise<Socket>;
}

/** The system's look-up cannot be cancelled, only left behind. */
async function systemLookup(host: string, signal: AbortSignal): Promise<string[]> {
  const abandoned = once(signal, 'abort').then(() => []);
  const found = await Promise.race([lookup(host, { all: true }), abandoned]);
  signal.throwIfAborted();
  // IPv4 first: many hosts have an IPv6 address and no route.
  return found.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
}

export function systemNetwork(dnsServers: readonly string[]): Network {
  return {
    async resolve(name, signal) {
      if (dnsServers.length === 0) return systemLookup(name, signal);
      const found = await queryDns(dnsServers, { name, type: 'A' }, signal);
      return found.length > 0 ? found : queryDns(dnsServers, { name, type: 'AAAA' }, signal);
    },
    async connect(host, port, signal) {
      signal.throwIfAborted();
      const socket = connect({ host, port, signal });
      await once(socket, 'connect');
      return socket;
    },
  };
}
