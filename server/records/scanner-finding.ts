import { addressKey, hostKey, keyText, keyType, nameKey } from './keys.ts';
import { addNames } from './known-names.ts';
import { addResolution, type Protocol } from './services.ts';
import { Rejection, type Sink } from './sink.ts';

export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** At least one of the two is known. */
export interface Target {
  hostname: string | null;
  address: string | null;
}

/** A `scanner-finding` document. It is stored under its host name and under its address. */
export interface ScannerFinding extends Target {
  tool: string;
  /** The template or plugin, with the part of it that matched. */
  check: string;
  title: string;
  severity: Severity;
  port: number | null;
  protocol: Protocol;
  cves: string[];
  cwes: string[];
  cvss: number | null;
  /** The scanner concluded it from a version, and did not prove it. */
  inferred: boolean;
  /** Only a scan that logs in can find it. Absent where the file does not say. */
  needsLogin?: boolean;
  /** The product that the check is about. */
  cpe: string | null;
  solution: string | null;
  /** What the scanner saw. */
  output: string | null;
}

const MAX_TEXT_LENGTH = 2000;

export function shorten(text: string | null | undefined): string | null {
  return text?.trim().slice(0, MAX_TEXT_LENGTH) || null;
}

export function readSeverity(text: string | null): Severity | null {
  return SEVERITIES.find((severity) => severity === text?.trim().toLowerCase()) ?? null;
}

/** What was scanned, from the name or address that the scanner was given and the one it reached. */
export function requireTarget(host: string | null, reached: string | null): Target {
  // Scanners of web applications name their target by its URL.
  const url = host?.includes('://') ? URL.parse(host) : null;
  const key =
    hostKey(url?.hostname.replace(/^\[|\]$/g, '') ?? host ?? '') ?? addressKey(reached ?? '');
  if (!key) {
    throw new Rejection(host ? `"${host.slice(0, 60)}" is not a host` : 'the host is missing');
  }
  if (keyType(key) === 'ip') return { hostname: null, address: keyText(key) };
  const address = addressKey(reached ?? '');
  return { hostname: keyText(key), address: address && keyText(address) };
}

/** Records that the target exists, so that discovery finds it. */
export function addTarget(sink: Sink, { hostname, address }: Target, time: number | null): void {
  if (hostname) addNames(sink, [hostname], time);
  if (hostname && address) addResolution(sink, hostname, address, time);
}

export function addScannerFinding(sink: Sink, body: ScannerFinding, time: number | null): void {
  for (const key of [nameKey(body.hostname ?? ''), addressKey(body.address ?? '')]) {
    if (key) sink.document({ kind: 'scanner-finding', key, time, body });
  }
}
