// Long work that stays on the main thread goes in steps, and all such work waits in one line.
import { setImmediate as letOthersIn } from 'node:timers/promises';

const SLICE_MS = 10;

let lastTurn: Promise<void> = Promise.resolve();

/** However much is under way, only one step is taken between two looks at the sockets. */
export function nextTurn(): Promise<void> {
  return (lastTurn = lastTurn.then(() => letOthersIn()));
}

/** Returns what a long read awaits between its steps. `checkWanted` throws to end the read. */
export function timeSlicer(checkWanted: () => void): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart < SLICE_MS) return;
    await nextTurn();
    checkWanted();
    sliceStart = performance.now();
  };
}
