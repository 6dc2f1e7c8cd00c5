import type { HttpRequest, Outbound } from '#server/platform/outbound/outbound.ts';
import { type OutsideService, ServiceFault } from '#server/providers/service.ts';

export interface FeedCall {
  address: string;
  /** Empty if there is none. */
  key: string;
  now: number;
  lastSuccessAt: number | null;
  outbound: Outbound;
  /** What the feed has fetched so far, in its own terms. It is kept between runs. */
  marks: Map<string, string>;
  /** Downloads a file, unless it is unchanged since last time, and imports it. */
  importUrl(name: string, request: HttpRequest): Promise<void>;
  importBytes(name: string, bytes: Uint8Array): Promise<void>;
}

/** Fetches files that an importer reads, so each can be carried in by hand as well. */
export interface Feed extends OutsideService {
  /** The importer's name. Without it, the format is told from the content. */
  format?: string;
  everyHours: number;
  run(call: FeedCall): Promise<void>;
}

/** The whole run of a feed that is one file. */
export function oneFile(name: string): Feed['run'] {
  return (call) => call.importUrl(name, { url: call.address });
}

const FAILURES_IN_A_ROW = 3;

/** One bad file does not keep the others out, but the run still ends as a failure. */
export async function importEach<Part>(
  parts: readonly Part[],
  importPart: (part: Part) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  let inARow = 0;
  for (const part of parts) {
    try {
      await importPart(part);
      inARow = 0;
    } catch (error) {
      failures.push(error);
      const isThrottled = error instanceof ServiceFault && error.state === 'rate-limited';
      if (isThrottled || ++inARow === FAILURES_IN_A_ROW) throw error;
    }
  }
  if (failures.length > 0) throw failures[0];
}
