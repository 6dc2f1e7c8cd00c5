import type { ReactNode } from 'react';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import type { AssetState, RemovedState } from '#contract/terms/inventory.ts';
import { useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Key } from '#src/ui/text/badge.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import { SeenFacts } from '../assets/asset-facts.tsx';
import { AssetLink, StateBadge } from '../assets/asset-parts.tsx';
import { Chain } from '../chain.tsx';
import { evidenceOf, EvidenceValue } from '../evidence.tsx';

export type Decide = (state: AssetState | RemovedState) => void;

const MOST_EVIDENCE = 8;

const DECISIONS = [
  { shortcut: 'a', state: 'CONFIRMED', label: 'Approve' },
  { shortcut: 'd', state: 'DISMISSED', label: 'Dismiss' },
  { shortcut: 'e', state: 'ASSOCIATED_THIRDPARTY', label: 'Dependency' },
  { shortcut: 'm', state: 'ASSOCIATED_PARTNER', label: 'Monitor only' },
  { shortcut: 'i', state: 'CANDIDATE_INVESTIGATE', label: 'Investigate' },
] as const;

function Decision({
  shortcut,
  state,
  label,
  decide,
}: (typeof DECISIONS)[number] & { decide: Decide }): ReactNode {
  const denied = useDenied('analyst');
  // Neither a key that is held down nor a double click may decide the next candidate too.
  useShortcut(shortcut, (event) => !denied && !event.repeat && decide(state));
  return (
    <Button
      aria-label={label}
      aria-keyshortcuts={shortcut}
      disabledReason={denied}
      className="pr-1.5"
      onClick={(event) => event.detail <= 1 && decide(state)}
    >
      {label} <Key>{shortcut}</Key>
    </Button>
  );
}

/** One candidate: why it is here, what is known of it, and the decisions open to the reviewer. */
export function ReviewCard({
  candidate,
  decide,
}: {
  candidate: AssetRecord;
  decide: Decide;
}): ReactNode {
  const query = useRead('GET /v1/globalinventory/assets/id/:uuid', {
    uuid: candidate.uuid,
    size: 1,
  });
  return (
    <section
      aria-label="Candidate under review"
      className="min-w-0 divide-y self-start rounded-lg border *:p-4"
    >
      <div className="flex flex-col gap-3">
        <h2 aria-live="polite" className="flex flex-wrap items-center gap-2 text-lg">
          <AssetLink asset={candidate} full /> <StateBadge asset={candidate} />
        </h2>
        <SeenFacts asset={candidate} />
        <div className="flex flex-wrap gap-2">
          {DECISIONS.map((decision) => (
            <Decision key={decision.state} {...decision} decide={decide} />
          ))}
        </div>
      </div>
      <div className="flex flex-col gap-3">
        <h3 className="font-semibold">Why it may be yours</h3>
        <Loaded query={query} skeleton={<Skeleton className="h-40" />}>
          {(asset) => {
            const evidence = evidenceOf(asset.asset)
              .filter(({ current }) => current)
              .slice(0, MOST_EVIDENCE);
            return (
              <>
                <Chain asset={asset} />
                {evidence.length > 0 && <h3 className="mt-2 font-semibold">What is known of it</h3>}
                <Facts>
                  {evidence.map((row, index) => (
                    <Fact key={index} label={row.field}>
                      <EvidenceValue {...row} />
                    </Fact>
                  ))}
                </Facts>
              </>
            );
          }}
        </Loaded>
      </div>
    </section>
  );
}
