import { Undo2 } from 'lucide-react';
import { type ReactNode, type Ref, useImperativeHandle, useRef, useState } from 'react';
import type { LookAlikeRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import {
  LOOK_ALIKE_SIGN_LABELS,
  LOOK_ALIKE_SIGNS,
  type LookAlikeState,
} from '#contract/terms/look-alikes.ts';
import { useCan } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import type { Selection } from '#src/ui/table/data-table.tsx';
import type { Filter } from '#src/ui/table/table-state.ts';
import { Key } from '#src/ui/text/badge.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import { LookAlikeDialog } from './look-alike-dialog.tsx';
import { type Markable, MarkButtons, type Marker, MARKS } from './marking.tsx';
import { MarkedName, reasonsOf, SignBadges, StateBadge } from './parts.tsx';

type Row = LookAlikeRecord;

const SIGN_FILTER: Filter = {
  name: 'sign',
  label: 'Sign',
  options: LOOK_ALIKE_SIGNS.map((value) => ({ value, label: LOOK_ALIKE_SIGN_LABELS[value] })),
};

/** The look-alike that each row on the screen stands for, for the keys. */
const shownRows = new WeakMap<Element, Markable>();

function NameCell({ row, onOpen }: { row: Row; onOpen: (row: Row) => void }): ReactNode {
  function register(button: HTMLElement | null): void {
    const element = button?.closest('tr');
    if (element) shownRows.set(element, row);
  }
  return (
    <div className="min-w-52 py-0.5 xl:min-w-80">
      <button
        ref={register}
        type="button"
        onClick={() => onOpen(row)}
        className="min-h-6 text-left hover:underline"
      >
        <MarkedName row={row} />
      </button>
      {row.unicodeName && <div className="font-mono text-xs text-muted">{row.name}</div>}
      <div className="text-xs text-muted">
        Like {row.resembles}: {reasonsOf(row).join(', ').toLowerCase()}
      </div>
    </div>
  );
}

function columnsFor(
  hasState: boolean,
  mark: Marker['mark'],
  onOpen: (row: Row) => void,
): Column<Row>[] {
  return [
    {
      id: 'name',
      header: 'Name',
      sort: 'asc',
      wrap: true,
      value: (row) => row.name,
      cell: (row) => <NameCell row={row} onOpen={onOpen} />,
    },
    { id: 'resembles', header: 'Resembles', value: (row) => row.resembles, visible: false },
    { id: 'reasons', header: 'Reasons', value: reasonsOf, visible: false },
    numberColumn('danger', 'Danger', (row) => row.danger, {
      cell: (row) => (
        <span className={row.reached ? 'font-semibold text-danger' : undefined}>{row.danger}</span>
      ),
    }),
    {
      id: 'signs',
      header: 'Signs',
      wrap: true,
      value: (row) => row.signs.map(({ sign }) => LOOK_ALIKE_SIGN_LABELS[sign]),
      cell: (row) => (
        <div className="min-w-64">
          <SignBadges row={row} />
        </div>
      ),
    },
    {
      id: 'state',
      header: 'State',
      visible: hasState,
      value: (row) => row.state,
      cell: (row) => <StateBadge row={row} />,
    },
    timeColumn('firstSeen', 'First seen', (row) => row.firstSeen, { age: 'only' }),
    actionsColumn((row) => (
      <div className="flex justify-end">
        <MarkButtons rows={[row]} mark={mark} compact />
      </div>
    )),
  ];
}

interface SelectionMarksProps {
  selection: Selection<Row>;
  mark: Marker['mark'];
  ref: Ref<Selection<Row>>;
}

function SelectionMarks({ selection, mark, ref }: SelectionMarksProps): ReactNode {
  useImperativeHandle(ref, () => selection);
  return <MarkButtons rows={selection.rows} mark={mark} onDone={selection.clear} />;
}

function KeyHint({
  shortcut,
  label,
  run,
}: {
  shortcut: string;
  label: string;
  run: () => void;
}): ReactNode {
  useShortcut(shortcut, (event) => !event.repeat && run());
  return (
    <span>
      <Key>{shortcut}</Key> {label}
    </span>
  );
}

/** The row may leave the list, so focus goes on to its neighbour. */
function markFocused(mark: Marker['mark'], state: LookAlikeState): void {
  const element = document.activeElement?.closest('tr');
  const row = element && shownRows.get(element);
  if (!row) return;
  mark([row], state);
  const next = element.nextElementSibling ?? element.previousElementSibling;
  if (next instanceof HTMLElement) next.focus();
}

interface TableProps {
  /** All states unless given. */
  state?: LookAlikeState;
  watched: string[];
  marker: Marker;
  poll: number;
  empty: ReactNode;
}

export function LookAlikesTable({ state, watched, marker, poll, empty }: TableProps): ReactNode {
  const { mark, undo } = marker;
  const [open, setOpen] = useState<Row>();
  const selected = useRef<Selection<Row>>(null);
  const canMark = useCan('analyst');
  useShortcut('u', (event) => !event.repeat && undo?.());

  function markByKey(chosen: LookAlikeState): void {
    if (!selected.current) return markFocused(mark, chosen);
    mark(selected.current.rows, chosen);
    selected.current.clear();
  }

  const options = watched.length > 1 ? watched.map((value) => ({ value, label: value })) : [];
  return (
    <div className="group/list contents">
      <RouteTable
        route="GET /api/v1/look-alikes"
        input={{ state }}
        noun="look-alike"
        columns={columnsFor(!state, mark, setOpen)}
        rowId={(row) => row.name}
        sort={{ by: 'danger', order: 'desc' }}
        filters={[SIGN_FILTER, { name: 'resembles', label: 'Resembles', options }]}
        {...{ poll, empty }}
        toolbar={
          undo && (
            <Button icon={Undo2} aria-keyshortcuts="u" onClick={undo}>
              Undo
            </Button>
          )
        }
        bulkActions={
          canMark
            ? (selection) => <SelectionMarks ref={selected} {...{ selection, mark }} />
            : undefined
        }
      />
      {canMark && (
        <p className="hidden flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted not-print:sm:group-has-[table]/list:flex">
          <span>
            <Key>j</Key> <Key>k</Key> Move
          </span>
          <span>
            <Key>x</Key> Select
          </span>
          {MARKS.map(
            ({ key, label, state: chosen }) =>
              key && (
                <KeyHint key={key} shortcut={key} label={label} run={() => markByKey(chosen)} />
              ),
          )}
          <span>
            <Key>u</Key> Undo
          </span>
          <span>Hostile names are classified as malicious, and enter your lists.</span>
        </p>
      )}
      {open && <LookAlikeDialog opened={open} mark={mark} onClose={() => setOpen(undefined)} />}
    </div>
  );
}
