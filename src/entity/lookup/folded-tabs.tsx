import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { SOURCE_KINDS } from '#contract/terms/sources.ts';
import { useRead } from '#src/api/hooks.ts';
import type { LookupTab } from '#src/entity/feature.ts';
import { capitalize } from '#src/ui/text/format.ts';
import { useTimeRange } from './time-range.ts';

const SOURCES_NAMED = 3;
const MOST_SOURCES = 100;

const allOf = new Intl.ListFormat('en-GB');
const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** The stored sources, and the providers that knew nothing and so left no source. */
function useChecked(answers: ProviderAnswer[]): string | null {
  const { data } = useRead('GET /api/v1/sources', {
    size: MOST_SOURCES,
    sort: 'records',
    order: 'desc',
  });
  if (!data) return null;

  const asked = answers.filter(({ state }) => state === 'empty').map(({ provider }) => provider);
  // Feeds are the largest sources, and the least likely to fill a tab.
  const stored = data.results
    .toSorted((a, b) => SOURCE_KINDS.indexOf(a.kind) - SOURCE_KINDS.indexOf(b.kind))
    .map(({ name }) => name);
  const names = [...new Set([...asked, ...stored])];
  if (names.length === 0) return 'There is no source to check yet.';
  const more = names.length + data.total - data.results.length - SOURCES_NAMED;
  const named = names.slice(0, SOURCES_NAMED);
  return `Checked ${allOf.format(more > 0 ? [...named, `${more} more`] : named)}.`;
}

interface FoldedTabsProps {
  tabs: (LookupTab & { to: string })[];
  answers: ProviderAnswer[];
}

/** One line for the tabs that hold nothing: which they are, what was checked, and what would fill them. */
export function FoldedTabs({ tabs, answers }: FoldedTabsProps): ReactNode {
  const [{ start, end }] = useTimeRange();
  const checked = useChecked(answers);
  const fillers = [...new Set(tabs.flatMap(({ filledBy }) => filledBy ?? []))];
  return (
    <p
      role="note"
      aria-label="Empty tabs"
      className="mt-2 text-xs leading-6 text-muted print:hidden"
    >
      Nothing {start || end ? 'in this period' : 'stored'} for{' '}
      {tabs.map(({ id, label, to }, index) => (
        <Fragment key={id}>
          {index > 0 && (index === tabs.length - 1 ? ' or ' : ', ')}
          <Link
            to={to}
            preventScrollReset
            className="underline decoration-border-strong underline-offset-2 hover:text-text"
          >
            {label}
          </Link>
        </Fragment>
      ))}
      . {checked}{' '}
      {fillers.length > 0 &&
        `${capitalize(anyOf.format(fillers))} would fill ${tabs.length > 1 ? 'them' : 'it'}.`}
    </p>
  );
}
