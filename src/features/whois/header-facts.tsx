import type { ReactNode } from 'react';
import { DAY_MS, readTime } from '#contract/time.ts';
import type { Value } from '#contract/values.ts';
import { Badge } from '#src/ui/badge.tsx';
import { Fact } from '#src/ui/facts.tsx';
import { revealHidden } from '#src/ui/format.ts';
import { Time } from '#src/ui/time.tsx';
import { useVersions } from './queries.ts';

const NEW_FOR_DAYS = 30;

function isNew(registered: string): boolean {
  return Date.now() - (readTime(registered) ?? 0) < NEW_FOR_DAYS * DAY_MS;
}

export function RegistrationFacts({ value }: { value: Value }): ReactNode {
  const [latest] = useVersions(value.text).data ?? [];
  if (latest?.type !== 'domain') return null;
  const { registered } = latest.dates;
  return (
    <>
      {registered && (
        <Fact label="Registered">
          <Time value={registered} precision="day" age />{' '}
          {isNew(registered) && <Badge tone="warning">New</Badge>}
        </Fact>
      )}
      {latest.registrar && <Fact label="Registrar">{revealHidden(latest.registrar)}</Fact>}
    </>
  );
}
