import type { ReactNode } from 'react';
import type { Reputation } from '#contract/routes/intel/reputation.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { inBulk } from '#src/api/in-bulk.ts';
import { Skeleton } from '#src/ui/layout/states.tsx';
import type { ExportedField } from '#src/ui/table/columns.tsx';
import { OverallVerdictBadge } from '#src/ui/text/verdict.tsx';

function reasonsOf(reputation: Reputation | undefined): string[] {
  return reputation?.rules.map(({ name, description }) => `${name}: ${description}`) ?? [];
}

export async function fetchReputationFields(values: string[]): Promise<ExportedField<string>[]> {
  const entries = await inBulk(values, async (queries) =>
    Object.entries((await api('POST /api/v1/reputation', { queries })).results),
  );
  const found = new Map(entries);
  return [
    { id: 'reputation', header: 'Reputation', value: (text) => found.get(text)?.classification },
    { id: 'score', header: 'Score', value: (text) => found.get(text)?.score },
    { id: 'reasons', header: 'Reasons', value: (text) => reasonsOf(found.get(text)) },
  ];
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
  return (
    <span title={reasonsOf(reputation).join('\n')} className="flex items-center gap-2">
      <span className="w-6 text-right tabular-nums">{reputation.score}</span>
      <OverallVerdictBadge verdict={reputation.verdict} />
    </span>
  );
}
