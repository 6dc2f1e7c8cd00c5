import { findValues } from '#contract/values/find-values.ts';
import { pageOfList } from '#src/entity/saved-list.ts';
import { formatNumber } from '#src/ui/text/format.ts';

/** What the command palette offers for a pasted text that holds several values. */
export function offerBulkLookup(text: string): { label: string; to: string }[] {
  const values = findValues(text).map((value) => value.text);
  if (values.length < 2) return [];
  return [{ label: `Look up all ${formatNumber(values.length)} values`, to: pageOfList(values) }];
}
