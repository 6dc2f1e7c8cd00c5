import type { ReactNode } from 'react';
import { EVIDENCE_LABELS } from '#contract/terms/evidence.ts';
import type { Value, ValueType } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

/** Stored data seldom could show these, so "Not seen" would tell nothing. */
const RARELY_STORED: ValueType[] = ['url', 'hash', 'cve'];

export function SeenFacts({ value }: { value: Value }): ReactNode {
  const { data, error } = useRead('GET /api/v1/seen', { query: value.text });
  if (data?.seen !== 'seen' && RARELY_STORED.includes(value.type)) return null;

  function draw(time: string | null | undefined): ReactNode {
    if (time) return <Time value={time} precision="second" age />;
    if (data) return <span className="text-muted">Not seen</span>;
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
      {data?.seen === 'seen' && (
        <Fact label="Seen in">
          {capitalize(data.seenIn.map((evidence) => EVIDENCE_LABELS[evidence]).join(', '))}
        </Fact>
      )}
    </>
  );
}
