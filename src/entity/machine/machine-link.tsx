import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { MachineName } from '#contract/routes/intel/machines.ts';
import type { TimeRange } from '#src/entity/lookup/time-range.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { useMachineName } from './use-machine-name.ts';

const LONGEST_NAME = 28;

interface MachineLinkProps {
  address: string;
  /** The time that it is mentioned for. DHCP may have given the address to another device since. */
  at?: string;
  /** The part of its timeline to open. */
  range?: TimeRange;
  /** Opens only its events with this value. */
  query?: string;
  mark?: ReactNode;
}

function describe({ label, hostName, mac, owner }: MachineName): string {
  return revealHidden([label, hostName, mac, owner].filter(Boolean).join(' · '));
}

/** How every machine of ours is drawn: its name and address, as a link to its page. */
export function MachineLink({ address, at, range, query, mark }: MachineLinkProps): ReactNode {
  const machine = useMachineName(address, at);
  return (
    <ValueLink value={address} to={pages.machine(address, { ...range, at, query })} mark={mark}>
      {machine?.name ? (
        <span title={describe(machine)}>
          <bdi>{shorten(revealHidden(machine.name), LONGEST_NAME)}</bdi>{' '}
          <span className="font-mono text-xs text-muted">{address}</span>
        </span>
      ) : undefined}
    </ValueLink>
  );
}
