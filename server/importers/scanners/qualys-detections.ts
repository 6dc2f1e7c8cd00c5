// What Qualys's XML and CSV reports have in common.
import {
  addTarget,
  requireTarget,
  type Severity,
  type Target,
} from '#server/records/scanner-finding.ts';
import { addPassedCheck } from '#server/records/scanner-visits.ts';
import type { Sink } from '#server/records/sink.ts';
import { type ScannerResult, sendResult } from './send-result.ts';
import type { NoteVisit } from './visits.ts';

export const TOOL = 'qualys';
/** Qualys rates from 1, minimal, to 5, urgent. */
export const SEVERITY_OF: Record<string, Severity> = {
  1: 'low',
  2: 'low',
  3: 'medium',
  4: 'high',
  5: 'critical',
};

/** One result with its status, such as `Active` or `Fixed`, and its dates over many scans. */
interface Detection {
  result: ScannerResult;
  status: string;
  firstFound: number | null;
  lastFound: number | null;
  lastFixed: number | null;
}

export function requireHost(name: string | undefined, address: string | undefined): Target {
  // Without a name, Qualys writes `No registered hostname`.
  return requireTarget(name?.includes('.') ? name : (address ?? null), address ?? null);
}

export function sendDetection(
  sink: Sink,
  { result, status, firstFound, lastFound, lastFixed }: Detection,
  noteVisit: NoteVisit,
): void {
  const isFixed = /^fixed$/i.test(status);
  const foundAt = new Set([firstFound, lastFound].filter((time) => time !== null));
  for (const time of foundAt) sendResult(sink, result, time);

  if (isFixed) {
    addTarget(sink, result, lastFixed);
    return addPassedCheck(sink, result, lastFixed);
  }
  if (foundAt.size === 0) sendResult(sink, result, null);
  // One that came back keeps the date of its last fix.
  if (lastFixed !== null && lastFixed < (lastFound ?? 0)) addPassedCheck(sink, result, lastFixed);
  noteVisit(
    { hostname: result.address ? null : result.hostname, address: result.address },
    lastFound,
  );
}
