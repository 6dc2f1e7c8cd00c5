import {
  type HttpRequest,
  type Outbound,
  OutboundError,
} from '#server/platform/outbound/outbound.ts';
import { type OutsideService, ServiceFault } from '#server/providers/service.ts';

export interface FeedCall {
  address: string;
  /** The operator's other base addresses, by name, for a feed that needs a second one. */
  addresses: Readonly<Record<string, string>>;
  /** Empty if there is none. */
  key: string;
  now: number;
  lastSuccessAt: number | null;
  /** The feed is only being tried, so its first page is enough. */
  isTrial?: boolean;
  outbound: Outbound;
  /** What the feed has fetched so far, in its own terms. It is kept between runs. */
  marks: Map<string, string>;
  /** Says how many files this run will fetch, if more than one. */
  expectFiles?(count: number): void;
  /** Downloads a file, unless it is unchanged since last time, and imports it. */
  importUrl(name: string, request: HttpRequest): Promise<void>;
  importBytes(name: string, bytes: Uint8Array): Promise<void>;
  /**
   * Imports a page of STIX objects, however many of them are rejected, since later pages can only
   * be reached through it. Returns why the first was rejected.
   */
  importPage(bytes: Uint8Array): Promise<string | undefined>;
}

/** Fetches files that an importer reads, so each can be carried in by hand as well. */
export interface Feed extends OutsideService {
  /** The importer's name. Without it, the format is told from the content. */
  format?: string;
  everyHours: number;
  /** It lists names, of which only those that resemble a watched one are imported. */
  keepsOnlyLookAlikes?: true;
  /** May return a remark for the run's result, such as what had to be left out. */
  run(call: FeedCall): Promise<string | void>;
}

/** The whole run of a feed that is one file. */
export function oneFile(name: string): Feed['run'] {
  return (call) => call.importUrl(name, { url: call.address });
}

/** After this many failures in a row it is the publisher that is away, not a file that is bad. */
const FAILURES_IN_A_ROW = 25;
const UNANSWERED_IN_A_ROW = 3;

/**
 * Imports the files of a feed. A bad one does not keep the others out, and goes last in the next
 * run, but the run still ends as a failure.
 */
export async function importEach(
  { marks, expectFiles }: FeedCall,
  parts: readonly string[],
  importPart: (part: string) => Promise<void>,
): Promise<void> {
  const failedAt = (part: string): number => Number(marks.get(`failed ${part}`) ?? 0);
  const failures: unknown[] = [];
  let inARow: unknown[] = [];
  expectFiles?.(parts.length);

  for (const part of parts.toSorted((a, b) => failedAt(a) - failedAt(b))) {
    try {
      await importPart(part);
      marks.delete(`failed ${part}`);
      inARow = [];
    } catch (error) {
      if (error instanceof ServiceFault && error.state === 'rate-limited') throw error;
      marks.set(`failed ${part}`, String(Date.now()));
      failures.push(error);
      inARow.push(error);
      const unanswered = inARow.filter(
        (each) => each instanceof OutboundError && each.outcome !== 'failed',
      );
      if (inARow.length === FAILURES_IN_A_ROW || unanswered.length === UNANSWERED_IN_A_ROW) {
        throw error;
      }
    }
  }

  const [first] = failures;
  if (first instanceof ServiceFault && failures.length < parts.length) {
    const share = `${failures.length} of ${parts.length} files could not be read.`;
    throw new ServiceFault('failed', `${share} ${first.message}`);
  }
  if (first) throw first;
}
