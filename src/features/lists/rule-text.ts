import { pages } from '#contract/pages.ts';
import type { ListRecord } from '#contract/routes/intel/lists.ts';
import { INDICATOR_LABELS, tlpLabel } from '#contract/terms/intel.ts';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';

export const CRUMBS = [{ label: 'Intelligence' }, { label: 'Lists', to: pages.lists() }];

const either = new Intl.ListFormat('en', { type: 'disjunction' });

/** A list's rule in one line. */
export function describeRule(list: ListRecord): string {
  const { origins, tags, types, minScore, maxTlp, maxSize } = list;
  const names = origins.map(({ name }) => (name ? `“${name}”` : 'something that is gone'));
  const parts = [
    names.length > 0
      ? `What counts in ${either.format(names)}`
      : 'All that is current, malicious or blocked',
    tags.length > 0 && `tagged ${either.format(tags)}`,
    types.length > 0 && `of type ${either.format(types.map((type) => INDICATOR_LABELS[type]))}`,
    minScore !== null && `scoring ${minScore} or more`,
    `up to ${tlpLabel(maxTlp)}`,
    maxSize !== null && `${formatNumber(maxSize)} at most`,
  ];
  return revealHidden(parts.filter(Boolean).join(', '));
}
