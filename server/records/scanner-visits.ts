import { hostKey, type Key, textKey } from './keys.ts';
import type { Target } from './scanner-finding.ts';
import { scanId } from './scans.ts';
import type { Protocol } from './services.ts';
import type { Sink } from './sink.ts';

/**
 * A `scanner-visit` document: one scan of one host by a vulnerability scanner. It is stored under
 * the `scannedHost`, and its first time is when that scan began.
 */
export interface ScannerVisit extends Target {
  tool: string;
  /** Tells this scan from the tool's other scans of the host. */
  run: number | null;
  /** Everything that it reported, as `resultId` writes it, where the file lists a host whole. */
  found?: string[];
  /** Whoever imported it declared the scan complete. */
  declared?: true;
  scope?: ScanScope;
}

/** What a scan could have found on a host that answered it to the end. */
export interface ScanScope {
  policy: string | null;
  /** The id of a `check-list` document. */
  checkList: string | null;
  loggedIn: boolean;
  /** Such as `1-1024,8443`, or `default` for a list that the file does not hold. */
  portRange: string | null;
  /** Such as `tcp/443`. */
  openPorts: string[];
}

export interface CheckAt {
  /** Empty where the result is only that the port is open. */
  check: string;
  protocol: Protocol;
  port: number | null;
}

/** A `passed-check` document: the scanner says that it tested for a flaw and did not find it. */
export interface PassedCheck {
  address: string | null;
  /** Null for every port of the host. */
  port: number | null;
}

/** These scan an address, and report its names only as a remark. */
const SCANS_BY_ADDRESS = new Set(['greenbone', 'qualys']);

export function resultId({ check, protocol, port }: CheckAt): string {
  return `${check} ${protocol}/${port ?? 0}`;
}

/** The name or the address that a tool has to scan again to say more about a result. */
export function scannedHost({ tool, hostname, address }: Target & { tool: string }): string {
  return (SCANS_BY_ADDRESS.has(tool) ? (address ?? hostname) : (hostname ?? address)) ?? '';
}

export function visitKey(target: Target & { tool: string }): Key | null {
  return hostKey(scannedHost(target));
}

/** A scan passes thousands of checks, so each has its own key and is read only for a finding. */
export function passKey(
  result: Target & { tool: string; check: string },
  host = scannedHost(result),
): Key {
  // nuclei names the matcher of a hit, but only the template of a miss.
  const check = result.tool === 'nuclei' ? result.check.split(':')[0] : result.check;
  return textKey(`${result.tool} ${host} ${check}`);
}

export function addVisit(sink: Sink, body: ScannerVisit, time: number | null): void {
  const key = visitKey(body);
  if (key) sink.document({ kind: 'scanner-visit', key, time, body });
}

export function addPassedCheck(
  sink: Sink,
  result: Target & { tool: string; check: string; port: number | null },
  time: number | null,
): void {
  const body: PassedCheck = { address: result.address, port: result.port };
  sink.document({ kind: 'passed-check', key: passKey(result), time, body });
}

/** The numbered checks of a policy as ranges, such as `10001-10020,10025`. */
export function checkListOf(numbers: number[]): { id: string; ranges: string } {
  const runs: [number, number][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && number <= run[1] + 1) run[1] = number;
    else runs.push([number, number]);
  }
  const ranges = runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
  return { id: scanId('checks', ranges), ranges };
}
