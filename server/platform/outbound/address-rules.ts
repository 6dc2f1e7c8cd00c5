import ipaddr from 'ipaddr.js';
import { readAddress, readBlock } from '#contract/values/addresses.ts';
import { readName } from '#contract/values/names.ts';
import type { Endpoint } from './outbound.ts';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** False for every special range, those that wrap an IPv4 address (NAT64, 6to4) included. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== 'unicast') return false;
  return parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_IPV6);
}

interface Allowance {
  /** A block, or else a host name. */
  cidr: string | null;
  name: string | null;
  port: number | null;
}

/** Reads an entry of the allow-list: a block, an address or a name, with an optional port. */
export function readAllowance(entry: string): Allowance | null {
  const [, host = entry, port] = /^(\[.+\]|[^:]+):(\d{1,5})$/.exec(entry) ?? [];
  const address = readAddress(host);
  const block = readBlock(address ? `${address}/${address.includes(':') ? 128 : 32}` : host);
  const bareName = /^[a-z][\w-]*$/i.test(host) ? host.toLowerCase() : null;
  const name = block ? null : (readName(host) ?? bareName);
  if (!block && !name) return null;
  return { cidr: block?.cidr ?? null, name, port: port ? Number(port) : null };
}

function isWithin(address: string, cidr: string): boolean {
  const parsed = ipaddr.process(address);
  const [base, bits] = ipaddr.parseCIDR(cidr);
  return parsed.kind() === base.kind() && parsed.match(base, bits);
}

/** Whether `address`, which `endpoint.host` is or resolved to, may be dialled. */
export function mayDial(address: string, endpoint: Endpoint, allow: readonly string[]): boolean {
  if (isPublicAddress(address)) return true;
  return allow.some((entry) => {
    const allowance = readAllowance(entry);
    if (!allowance || (allowance.port ?? endpoint.port) !== endpoint.port) return false;
    return allowance.cidr
      ? isWithin(address, allowance.cidr)
      : allowance.name === endpoint.host.toLowerCase();
  });
}

/** Whether an entry of `NO_PROXY` covers the endpoint. A name covers the names beneath it too. */
export function bypassesProxy({ host, port }: Endpoint, noProxy: readonly string[]): boolean {
  const address = readAddress(host);
  return noProxy.some((entry) => {
    const listed = readAllowance(entry.replace(/^\*?\./, ''));
    if (!listed) return entry === '*';
    if ((listed.port ?? port) !== port) return false;
    if (listed.cidr) return address !== null && isWithin(address, listed.cidr);
    return `.${host.toLowerCase()}`.endsWith(`.${listed.name}`);
  });
}

/** Whether a secret may be sent there: over https, or without leaving this machine. */
export function isSafeForSecrets({ protocol, hostname }: URL): boolean {
  const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return protocol === 'https:' || (protocol === 'http:' && isLoopback);
}
