import {
  addScannerFinding,
  addTarget,
  type ScannerFinding,
  shorten,
} from '#server/records/scanner-finding.ts';
import { addService } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';

type Essentials = 'hostname' | 'address' | 'tool' | 'check' | 'title' | 'severity' | 'port';
export type ScannerResult = Pick<ScannerFinding, Essentials> & Partial<ScannerFinding>;

/** Sends the host and the open port that a result shows and, unless it only informs, the finding. */
export function sendResult(sink: Sink, result: ScannerResult, time: number | null): void {
  const { hostname, address, tool, check, severity, port, protocol = 'tcp' } = result;
  addTarget(sink, { hostname, address }, time);
  if (address && port !== null) addService(sink, { hostname, address, port, protocol, tool }, time);
  if (severity === 'info') return;

  const finding = {
    hostname,
    address,
    tool,
    check,
    title: shorten(result.title.replace(/\s+/g, ' ')) ?? check,
    severity,
    port,
    protocol,
    cves: result.cves ?? [],
    cwes: result.cwes ?? [],
    cvss: result.cvss ?? null,
    inferred: result.inferred ?? false,
    cpe: null,
    solution: shorten(result.solution?.replace(/\s+/g, ' ')),
    output: shorten(result.output),
  };
  addScannerFinding(sink, finding, time);
}
