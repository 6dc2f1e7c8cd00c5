import type { FailedItem } from '#contract/routes/casework/artifacts.ts';
import { countOf, formatNumber } from '#src/ui/text/format.ts';

const REASONS_SHOWN = 3;

/** A bulk call succeeds as a whole even when items fail. This throws if any did, and says why. */
export function checkEveryItem(
  items: readonly ({ guid: string } | FailedItem)[],
  done: string,
): void {
  const errors = items.flatMap((item) => ('error' in item ? item.error : []));
  if (errors.length === 0) return;
  const reasons = [...new Set(errors)].slice(0, REASONS_SHOWN).join(' ');
  const worked = items.length - errors.length;
  if (worked === 0) throw new Error(reasons);
  throw new Error(
    `${done} ${countOf(worked, 'artifact')}, but not ${formatNumber(errors.length)}. ${reasons}`,
  );
}
