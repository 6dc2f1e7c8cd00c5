import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Finding } from '#contract/routes/attack-surface/findings.ts';
import { CERTAINTIES, PRIORITIES } from '#contract/terms/findings.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import type { Filter } from '#src/ui/table/table-state.ts';
import { revealHidden } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { CertaintyBadge, EvidenceAge, ExploitedBadge, optionsOf, Score } from './badges.tsx';
import { ReachedBadge } from './findings/reach-note.tsx';

// Columns that findings, observations and fixes share.

export const priorityFilter: Filter = {
  name: 'priority',
  label: 'Priority',
  options: optionsOf(PRIORITIES),
};
export const certaintyFilter: Filter = {
  name: 'certainty',
  label: 'Certainty',
  options: optionsOf(CERTAINTIES),
};

export const assetColumn: Column<Pick<Finding, 'asset'>> = {
  id: 'asset',
  header: 'Asset',
  sort: 'asc',
  value: ({ asset }) => asset.name,
  cell: ({ asset }) => <ValueLink value={asset.name} to={pages.asset(asset.uuid)} />,
};

export const priorityColumn: Column<Pick<Finding, 'priority'>> = {
  id: 'urgency',
  header: 'Priority',
  sort: 'desc',
  value: ({ priority }) => priority,
  cell: ({ priority }) => <SeverityBadge severity={priority} />,
};

export const scoreColumn: Column<Pick<Finding, 'score'>> = {
  id: 'score',
  header: 'Score',
  value: ({ score }) => score,
  cell: ({ score }) => <Score score={score} />,
  visible: (page) => page.some(({ score }) => score !== null),
};

export const certaintyColumn: Column<Pick<Finding, 'certainty'>> = {
  id: 'certainty',
  header: 'Certainty',
  value: ({ certainty }) => certainty,
  cell: ({ certainty }) => <CertaintyBadge certainty={certainty} />,
};

export const ownerColumn: Column<Pick<Finding, 'owner'>> = {
  id: 'owner',
  header: 'Owner',
  value: ({ owner }) => owner,
  cell: ({ owner }) =>
    owner ? (
      <span title={owner} className="block max-w-44 truncate">
        {owner}
      </span>
    ) : (
      <Absent />
    ),
  visible: (page) => page.some(({ owner }) => owner),
};

export const lastSeenColumn: Column<{ lastSeen: string; stale?: boolean }> = {
  id: 'lastSeen',
  header: 'Last seen',
  sort: 'desc',
  value: ({ lastSeen }) => lastSeen,
  cell: ({ lastSeen, stale }) => <EvidenceAge time={lastSeen} stale={stale} />,
};

/** Drawn as a badge beside the row's name, and so only exported. */
export const exploitedColumn: Column<Pick<Finding, 'knownExploited'>> = {
  id: 'knownExploited',
  header: 'Known exploited',
  value: ({ knownExploited }) => knownExploited,
  visible: false,
};

interface OpenerProps {
  text: string;
  /** Follows the text, muted. */
  hint?: string | null;
  knownExploited?: boolean;
  reach?: Finding['reach'];
  dialog: (close: () => void) => ReactNode;
}

/** A row's name, which opens its evidence. */
export function Opener({ text, hint, knownExploited, reach, dialog }: OpenerProps): ReactNode {
  const show = useDialog();
  return (
    <span className="flex items-center gap-x-2 in-data-tight:flex-wrap">
      <button
        type="button"
        title={text}
        className="row-link min-h-6 max-w-80 truncate text-left in-data-fills:max-w-none in-data-tight:whitespace-normal"
        onClick={() => show(dialog)}
      >
        {revealHidden(text)}
      </button>
      {hint && <span className="max-w-44 truncate text-muted">{revealHidden(hint)}</span>}
      {knownExploited && <ExploitedBadge short />}
      {reach && <ReachedBadge reach={reach} />}
    </span>
  );
}
