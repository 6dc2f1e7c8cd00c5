import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '#contract/routes/attack-surface/findings.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

type Reach = NonNullable<Fix['reach']>;

export function ReachedBadge({ reach }: { reach: Reach }): ReactNode {
  return (
    <Badge tone="danger" icon={Crosshair} title={reach.summary}>
      Reached
    </Badge>
  );
}

/** Why a finding ranks first, with the values to follow up. */
export function ReachNote({ reach }: { reach: Reach }): ReactNode {
  const { summary, address, port, newName } = reach;
  return (
    <div className="border-l-2 border-danger pl-3">
      <p className="wrap-anywhere">{revealHidden(summary)}</p>
      <div className="flex flex-wrap items-center gap-x-2 text-muted">
        Port {port}, from <ValueLink value={address} />
        {newName && (
          <>
            New name <ValueLink value={newName} />
          </>
        )}
      </div>
    </div>
  );
}
