import type { ReactNode } from 'react';
import { EVIDENCE_LABELS, SEEN_LABELS } from '#contract/terms/evidence.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

export function SeenFacts({ value }: { value: Value }): ReactNode {
  const { data, error } = useRead('GET /api/v1/seen', { query: value.text });
  if (data && data.seen !== 'seen') {
    return (
      <Fact label="In your logs">
        <span className={data.seen === 'not_checked' ? 'font-medium text-warning' : undefined}>
          {SEEN_LABELS[data.seen]}
        </span>
        {data.note && <span className="block max-w-md text-xs text-muted">{data.note}</span>}
      </Fact>
    );
  }

  function draw(time: string | null | undefined): ReactNode {
    if (time) return <Time value={time} precision="second" age />;
    if (data) return <span className="text-muted">Date unknown</span>;
    return error ? (
      <span className="text-danger">Could not be loaded</span>
    ) : (
      <Skeleton className="h-5 w-56" />
    );
  }

  return (
    <>
      <Fact label="First seen">{draw(data?.firstSeen)}</Fact>
      <Fact label="Last seen">{draw(data?.lastSeen)}</Fact>
      {data && (
        <Fact label="Seen in">
          {capitalize(data.seenIn.map((evidence) => EVIDENCE_LABELS[evidence]).join(', '))}
        </Fact>
      )}
    </>
  );
}
