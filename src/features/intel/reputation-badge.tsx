import type { ReactNode } from 'react';
import type { Classification } from '#contract/classification.ts';
import type { Reputation } from '#contract/routes/reputation.ts';
import { useRead } from '#src/api/hooks.ts';
import { capitalize } from '#src/ui/format.ts';
import { Skeleton } from '#src/ui/states.tsx';
import { VerdictBadge } from '#src/ui/verdict.tsx';

const LOOK_OF_CLASS: Record<Reputation['classification'], Classification> = {
  MALICIOUS: 'malicious',
  SUSPICIOUS: 'suspicious',
  UNKNOWN: '',
  GOOD: 'non_malicious',
};

export function ReputationBadge({ classification }: Pick<Reputation, 'classification'>): ReactNode {
  return (
    <VerdictBadge verdict={LOOK_OF_CLASS[classification]}>
      {capitalize(classification.toLowerCase())}
    </VerdictBadge>
  );
}

export function ReputationCell({ value, page }: { value: string; page: string[] }): ReactNode {
  const { data, error } = useRead('POST /api/v1/reputation', { queries: page });
  const reputation = data?.results[value];
  if (!reputation) {
    return error ? (
      <span className="text-danger">Could not be loaded</span>
    ) : (
      <Skeleton className="h-5 w-28" />
    );
  }
  const reasons = reputation.rules.map(({ name, description }) => `${name}: ${description}`);
  return (
    <span title={reasons.join('\n')} className="flex items-center gap-2">
      <span className="w-6 text-right tabular-nums">{reputation.score}</span>
      <ReputationBadge classification={reputation.classification} />
    </span>
  );
}
