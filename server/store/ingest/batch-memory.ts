import type { ParsedBatch } from './file-parser.ts';

/** The memory that is a batch's alone, for moving it to another thread without a copy. */
export function buffersOf({ records, segments }: ParsedBatch): ArrayBuffer[] {
  const { text, numbers, order, parts } = records.rows;
  const ofEvents = records.events.flat().flatMap(({ data, digests }) => [data, digests]);
  const ofNewLines = segments.flatMap(({ created, taken, dated }) =>
    created && dated ? [created.checks, taken, dated.fingerprints] : [],
  );
  const views = [text, numbers, order, parts, ...ofEvents, ...ofNewLines];
  return views.map(({ buffer }) => buffer as ArrayBuffer);
}

/** Gives the memory back now. Left to the collector, several batches would linger. */
export function releaseBatch(batch: ParsedBatch): void {
  structuredClone(null, { transfer: buffersOf(batch) });
}
