import { createHash } from 'node:crypto';
import { keyText, nameKey, textKey } from './keys.ts';
import { type Protocol, requireAddress } from './services.ts';
import type { Sink } from './sink.ts';

/**
 * A `scan` document, stored under the text of its id. A scan that was imported while it ran and
 * again afterwards has two bodies, of which the complete one counts.
 */
export interface Scan {
  id: string;
  tool: string;
  /** As the user gave them, where the file says. */
  targets: string[];
  /** The ports that were probed, such as `1-1024,3306`. */
  ports: Partial<Record<Protocol, string>>;
  /** The file is whole, and says that the scan ran to its end. */
  complete: boolean;
  /** The file lists only what was found, so absence from it proves nothing. */
  hitsOnly: boolean;
}

/** A `scanned-host` document, stored under its address: one host that one scan got through. */
export interface ScannedHost {
  scan: string;
  address: string;
  hostname: string | null;
  /** Every port that was open, such as `tcp/443`. */
  open: string[];
}

/** The same run gives the same id, however much of its file there is. */
export function scanId(tool: string, ...identity: (string | number | null | undefined)[]): string {
  const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
  return `${tool}-${hash.slice(0, 16)}`;
}

/** Call it after the last entry, when it is known whether the scan is complete. */
export function addScan(sink: Sink, scan: Scan, time: number | null): void {
  sink.document({ kind: 'scan', key: textKey(scan.id), time, body: scan });
}

export function addScannedHost(sink: Sink, host: ScannedHost, time: number | null): void {
  const key = requireAddress(host.address);
  const name = host.hostname ? nameKey(host.hostname) : null;
  const body = { ...host, address: keyText(key), hostname: name && keyText(name) };
  sink.document({ kind: 'scanned-host', key, time, body });
}

/** Whether a list such as `1-1024,3306` holds a number. */
export function isListed(ports: string, port: number): boolean {
  return ports.split(',').some((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return first !== undefined && last !== undefined && first <= port && port <= last;
  });
}

/** Whether a scan proves that a port of a host was not open. */
export function showsClosed(
  scan: Scan,
  host: ScannedHost,
  protocol: Protocol,
  port: number,
): boolean {
  const probed = scan.ports[protocol];
  if (!scan.complete || scan.hitsOnly || !probed) return false;
  return isListed(probed, port) && !host.open.includes(`${protocol}/${port}`);
}
