import type { ReactNode } from 'react';
import { useController, useWatch } from 'react-hook-form';
import type { DraftIndicator } from '#contract/routes/intel/articles.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { useRead } from '#src/api/hooks.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';
import { usePaused } from '#src/ui/use-paused.ts';

const LONGEST_VALUE = 48;

type Candidate = DraftIndicator & { doubt: string | null };

/** The boxes that were ticked or unticked by hand. */
type Choices = [value: string, isKept: boolean][];

export function keptBy(choices: Choices): (candidate: Candidate) => boolean {
  const chosen = new Map(choices);
  return ({ value, doubt }) => chosen.get(value) ?? !doubt;
}

interface CandidateRowProps {
  candidate: Candidate;
  isKept: boolean;
  onChoose: (isKept: boolean) => void;
}

function CandidateRow({ candidate, isKept, onChoose }: CandidateRowProps): ReactNode {
  const { value, type, doubt } = candidate;
  return (
    <li className="flex min-h-9 flex-wrap items-center justify-between gap-x-4 px-4 py-1.5">
      <span className="min-w-0 font-mono wrap-anywhere">
        <Checkbox
          label={shorten(revealHidden(value), LONGEST_VALUE)}
          checked={isKept}
          onChange={(event) => onChoose(event.target.checked)}
        />
      </span>
      <span className="flex items-center gap-2 text-muted">
        {doubt && <Badge tone="warning">{shorten(doubt, 44)}</Badge>}
        {INDICATOR_LABELS[type]}
      </span>
    </li>
  );
}

/** The indicators in the form's text, found as it is typed, each to keep or leave out. */
export function IndicatorReview({ article }: { article?: string }): ReactNode {
  const { field } = useController<{ choices: Choices }, 'choices'>({ name: 'choices' });
  const isKept = keptBy(field.value);
  const choose = (value: string, kept: boolean): void =>
    field.onChange([...new Map(field.value).set(value, kept)]);
  const text = usePaused(useWatch({ name: 'summary' }) as string);
  const query = useRead('POST /api/v1/articles/extract', { text, article }, { keepPrevious: true });
  const candidates = query.data?.results ?? [];
  const kept = candidates.filter(isKept).length;
  const count = `${formatNumber(kept)} of ${formatNumber(candidates.length)} kept`;
  return (
    <Panel flush title="Indicators found" description={candidates.length > 0 && count}>
      <Loaded query={query}>
        {() =>
          candidates.length === 0 ? (
            <State title="None yet">
              Domains, addresses, URLs, e-mail addresses and hashes appear here, defanged or not.
            </State>
          ) : (
            <ul className="max-h-[38rem] divide-y overflow-y-auto">
              {candidates.map((candidate) => (
                <CandidateRow
                  key={candidate.value}
                  candidate={candidate}
                  isKept={isKept(candidate)}
                  onChoose={(chosen) => choose(candidate.value, chosen)}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
