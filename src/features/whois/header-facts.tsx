import type { ReactNode } from 'react';
import { DAY_MS, readTime } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { useNotRegistered, useVersions } from './queries.ts';
import { versionsDuring } from './versions.ts';

const NEW_FOR_DAYS = 30;

function isNew(registered: string): boolean {
  return Date.now() - (readTime(registered) ?? 0) < NEW_FOR_DAYS * DAY_MS;
}

export function RegistrationFacts({ value }: { value: Value }): ReactNode {
  const [range] = useTimeRange();
  const [latest] = versionsDuring(useVersions(value.text).data ?? [], range);
  const notRegistered = useNotRegistered(value.text);
  if (notRegistered && !range.end) {
    return (
      <Fact label="Registration">
        Not registered on <Time value={notRegistered.lastSeen} precision="day" />
      </Fact>
    );
  }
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
