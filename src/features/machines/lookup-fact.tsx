import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

export function MachineFact({ value }: { value: Value }): ReactNode {
  const machine = useRead('GET /api/v1/machines/:address', { address: value.text }).data;
  if (!machine?.firstSeen) return null;
  return (
    <Fact label="As a machine">
      <Link className="link" to={pages.machine(machine.address)}>
        {revealHidden(machine.name ?? 'What it did')}
      </Link>
    </Fact>
  );
}
