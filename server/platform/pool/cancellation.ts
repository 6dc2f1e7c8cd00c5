// A thread that is busy in SQLite hears no messages, so its task is cancelled through shared memory.
import { AppError } from '#server/platform/errors.ts';

export type CancelFlag = Int32Array;

/** A thread of the pool runs one task at a time. Other threads have no flag. */
let flagOfTask: CancelFlag | undefined;

export function newCancelFlag(): CancelFlag {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

export function cancel(flag: CancelFlag): void {
  Atomics.store(flag, 0, 1);
}

export function watchCancelFlag(flag: CancelFlag): void {
  flagOfTask = flag;
}

export function cancelledError(): AppError {
  return new AppError('unavailable', 'The connection closed before the answer was ready.');
}

/** Long loops call this between batches, so that work stops when nobody waits for it. */
export function throwIfCancelled(): void {
  if (flagOfTask && Atomics.load(flagOfTask, 0) === 1) throw cancelledError();
}
