import { earliest } from '#contract/time.ts';
import type { FileContent, Importer, Reading } from '#server/importers/importer.ts';
import { splitLines } from '#server/importers/lines.ts';
import {
  requireTarget,
  type ScannerFinding,
  type Target,
} from '#server/records/scanner-finding.ts';
import { addVisit, resultId, scannedHost } from '#server/records/scanner-visits.ts';
import type { Service } from '#server/records/services.ts';
import type { ObservedDocument, Sink } from '#server/records/sink.ts';

const NOT_WHOLE = /ends early|is damaged|never closed|failed scan/;
const DESCRIBES_HOST = new Set(['service', 'scanner-finding', 'scanner-visit']);

interface ScannedTarget {
  start: number | null;
  found: Set<string>;
}

/** Takes a file's records in place of the store, to learn its hosts and what was found on each. */
class HostCollector implements Sink {
  readonly hosts = new Map<string, ScannedTarget>();
  isWhole = true;

  document({ kind, time, body }: ObservedDocument): void {
    if (!DESCRIBES_HOST.has(kind)) return;
    const name = scannedHost(body as Target & { tool: string });
    const host = this.hosts.get(name) ?? { start: time, found: new Set() };
    this.hosts.set(name, host);
    host.start = earliest([host.start, time]);
    if (kind === 'scanner-finding') host.found.add(resultId(body as ScannerFinding));
    if (kind === 'service') host.found.add(resultId({ ...(body as Service), check: '' }));
  }

  warn(message: string): void {
    if (NOT_WHOLE.test(message)) this.isWhole = false;
  }

  attempt(read: () => void): void {
    try {
      read();
    } catch {
      // The import itself reports the entry.
      this.isWhole = false;
    }
  }

  event(): void {}
  sighting(): void {}
  span(): void {}
  reference(): void {}
  skip(): void {}
}

async function collectHosts(
  importer: Importer,
  file: FileContent,
  reading: Reading,
): Promise<HostCollector> {
  const collector = new HostCollector();
  if (importer.reads === 'entries') {
    for await (const entry of importer.entries(file, collector, reading)) {
      collector.attempt(() => entry.read());
    }
    return collector;
  }
  const readLine = importer.open(collector, file.head, reading);
  for await (const lines of splitLines(file.chunks())) {
    for (const line of lines) if (line.trim()) collector.attempt(() => readLine(line));
  }
  return collector;
}

/**
 * Records that a scan covered the hosts in its file, and the `targets` on which it found nothing.
 * It reads the file anew, so a scan that was imported before can be declared complete later.
 */
export async function declareComplete(
  importer: Importer,
  file: FileContent,
  targets: string[],
  sink: Sink,
  reading: Reading,
): Promise<void> {
  const { hosts, isWhole } = await collectHosts(importer, file, reading);
  if (!isWhole || file.endsEarly()) {
    return sink.warn(
      'The scan was not taken as complete, because a part of it failed or could not be read.',
    );
  }

  const start = earliest([...hosts.values()].map((host) => host.start));
  for (const target of targets) {
    if (!hosts.has(target)) hosts.set(target, { start, found: new Set() });
  }

  const tool = importer.source.name;
  for (const [name, { start: run, found }] of hosts) {
    addVisit(
      sink,
      { ...requireTarget(name, null), tool, run, found: [...found], declared: true },
      run,
    );
  }
}
