import { setImmediate as afterReading } from 'node:timers/promises';
import { checkOnceThisTurn } from '#server/platform/db/until-write.ts';

let round: Promise<void> | null = null;

/**
 * Lets the requests that arrived together go on together. They then share one check of what is
 * cached, and their replies leave in one burst, which is faster under load.
 */
export function nextRound(): Promise<void> {
  return (round ??= afterReading().then(() => {
    round = null;
    checkOnceThisTurn();
  }));
}
