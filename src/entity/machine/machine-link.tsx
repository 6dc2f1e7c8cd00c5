import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { MachineName } from '#contract/routes/intel/machines.ts';
import type { Classification } from '#contract/terms/classification.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { readValue } from '#contract/values/values.ts';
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
  /** Leaves the address out beside a name, where room is short. */
  brief?: boolean;
  mark?: ReactNode;
}

function describe({ address, label, hostName, mac, owner }: MachineName): string {
  return revealHidden([label, hostName, address, mac, owner].filter(Boolean).join(' · '));
}

/** How every machine of ours is drawn: its name and address, as a link to its page. */
export function MachineLink({
  address,
  at,
  range,
  query,
  brief,
  mark,
}: MachineLinkProps): ReactNode {
  const machine = useMachineName(address, at);
  return (
    <ValueLink value={address} to={pages.machine(address, { ...range, at, query })} mark={mark}>
      {machine?.name ? (
        <span title={describe(machine)}>
          <bdi>{shorten(revealHidden(machine.name), LONGEST_NAME)}</bdi>{' '}
          {!brief && <span className="font-mono text-xs text-muted">{address}</span>}
        </span>
      ) : undefined}
    </ValueLink>
  );
}

/** The other end of a contact, which may be a machine of ours too. */
export function PeerLink(props: {
  value: string;
  at: string;
  verdict?: Classification;
}): ReactNode {
  const { value, at, verdict } = props;
  if (readValue(value)?.type === 'ip' && addressScope(value) === 'private') {
    return <MachineLink address={value} at={at} />;
  }
  return <ValueLink value={value} verdict={verdict} />;
}
