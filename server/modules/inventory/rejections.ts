import { AppError } from '#server/platform/errors.ts';

export interface Rejected {
  /** Where it stood, such as `row 12`. */
  position: string;
  message: string;
}

/** Reads each entry on its own, so that one bad entry loses none of the others. */
export function readEach<Entry extends { position: string }, Result>(
  entries: readonly Entry[],
  read: (entry: Entry) => Result,
): { accepted: Result[]; rejected: Rejected[] } {
  const accepted: Result[] = [];
  const rejected: Rejected[] = [];
  for (const entry of entries) {
    try {
      accepted.push(read(entry));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      rejected.push({ position: entry.position, message: error.message });
    }
  }
  return { accepted, rejected };
}
