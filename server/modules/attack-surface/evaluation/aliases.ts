// A scanner reaches one server by its address or by a name, and a rescan may choose the other.
import type { Target } from '#server/records/scanner-finding.ts';
import { type CheckAt, scannedHost } from '#server/records/scanner-visits.ts';
import type { Service } from '#server/records/services.ts';

/** The other ways by which the server of a result is scanned. */
export interface Aliases {
  address: string | null;
  hosts: string[];
  /** A web server chooses its site, and its certificate, by the name that it is asked for. */
  dependsOnName: boolean;
  /** More than one name was scanned at the address. */
  isShared: boolean;
}

export type Placed = Target & CheckAt & { tool: string; needsLogin?: boolean };

const WEB = /http|www|ssl|tls|unknown/;

/** `addresses` are the asset's present ones, and `servicesAt` is what scans found at any address. */
export function aliasesOf(
  result: Placed,
  addresses: string[],
  servicesAt: (address: string) => Service[],
): Aliases {
  const address = result.address ?? (addresses.length === 1 ? addresses[0] : null) ?? null;
  if (address === null) return { address, hosts: [], dependsOnName: false, isShared: false };

  const services = servicesAt(address);
  const names = [...new Set([result, ...services].flatMap(({ hostname }) => hostname ?? []))];
  const onPort = services.filter(({ port, name }) => port === result.port && name);
  const mayBeWeb =
    onPort.length === 0 || onPort.some(({ name, tls }) => tls || WEB.test(name ?? ''));

  return {
    address,
    hosts: scannedHost(result) === address ? names : [address],
    dependsOnName: mayBeWeb && result.port !== null && result.check !== '' && !result.needsLogin,
    isShared: names.length > 1,
  };
}
