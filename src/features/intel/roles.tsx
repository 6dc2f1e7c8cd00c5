import { Crosshair, CircleOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IndicatorRow } from '#contract/routes/intel/intel-fields.ts';
import { CONTEXT_LABELS, type ValueRole } from '#contract/terms/intel.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

type Named = Pick<IndicatorRow, 'role' | 'reason' | 'heading' | 'note'>;

const CHANGES = {
  context: { verb: 'Mark as context', done: 'Marked as context', icon: CircleOff },
  indicator: { verb: 'Mark as indicator', done: 'Marked as an indicator', icon: Crosshair },
};

export function describeRole({ reason }: Named): string {
  return reason ? CONTEXT_LABELS[reason] : 'Indicator';
}

interface RoleButtonProps {
  guid: string;
  values: string[];
  to: ValueRole;
  /** An icon, for a table's row. */
  compact?: boolean;
  onDone?: () => void;
}

export function RoleButton({
  guid,
  values,
  to: role,
  compact,
  onDone,
}: RoleButtonProps): ReactNode {
  const { verb, done, icon } = CHANGES[role];
  const change = useEdit('PUT /api/v1/articles/:guid/roles', done);
  if (!useCan('analyst')) return null;

  function onClick(): void {
    change.run({ guid, values, role });
    onDone?.();
  }
  if (compact) return <IconButton icon={icon} size="small" label={verb} onClick={onClick} />;
  return (
    <Button icon={icon} onClick={onClick}>
      {verb}
    </Button>
  );
}

function Passage({ heading, note }: Named): ReactNode {
  if (!heading && !note) return <Absent />;
  return (
    <span className="block max-w-xl min-w-44 py-1.5 whitespace-normal wrap-anywhere">
      {heading && <span className="block font-medium">{revealHidden(heading)}</span>}
      {note !== heading && (
        <span title={note} className="line-clamp-4 text-muted">
          {revealHidden(note)}
        </span>
      )}
    </span>
  );
}

/** The heading and the sentence with which an article names a value. */
export function passageColumn<Row extends Named>(): Column<Row> {
  return {
    id: 'note',
    header: 'The article says',
    value: ({ heading, note }) => [...new Set([heading, note])].filter(Boolean).join(': '),
    cell: (row) => <Passage {...row} />,
  };
}
