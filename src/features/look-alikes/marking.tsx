import { Ban, Check, House, type LucideIcon, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { LookAlikeRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import type { LookAlikeState } from '#contract/terms/look-alikes.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { countOf, errorMessage } from '#src/ui/text/format.ts';

export const MARKS: { state: LookAlikeState; label: string; icon: LucideIcon; key?: string }[] = [
  { state: 'hostile', label: 'Hostile', icon: Ban, key: 'h' },
  { state: 'harmless', label: 'Harmless', icon: Check, key: 'a' },
  { state: 'ours', label: 'Ours', icon: House, key: 'o' },
  { state: 'new', label: 'Unmark', icon: RotateCcw },
];

export type Markable = Pick<LookAlikeRecord, 'name' | 'state' | 'markedOn'>;

export interface Marker {
  mark: (rows: readonly Markable[], state: LookAlikeState) => void;
  /** Takes the last marking back, if there is one. */
  undo?: () => void;
}

/** A state that came from a parent is not the name's own. */
const ownMark = ({ name, state, markedOn }: Markable): LookAlikeState =>
  markedOn === name ? state : 'new';

const namesOf = (rows: readonly Markable[]): string[] => rows.map(({ name }) => name);
const showFailure = (error: Error): void => void toast.error(errorMessage(error));

export function useMarker(): Marker {
  const edit = useEdit('POST /api/v1/look-alikes/marks');
  const [history, setHistory] = useState<(readonly Markable[])[]>([]);

  async function mark(rows: readonly Markable[], state: LookAlikeState): Promise<void> {
    await edit.submit({ names: namesOf(rows), state });
    setHistory((earlier) => [...earlier, rows]);
    const what = rows.length === 1 ? rows[0]?.name : countOf(rows.length, 'look-alike');
    toast.success(state === 'new' ? `Unmarked ${what}` : `Marked ${what} as ${state}`);
  }

  async function undo(rows: readonly Markable[]): Promise<void> {
    setHistory((all) => all.filter((each) => each !== rows));
    for (const state of new Set(rows.map(ownMark))) {
      await edit.submit({ names: namesOf(rows.filter((row) => ownMark(row) === state)), state });
    }
    toast.success('Marking undone');
  }

  const last = history.at(-1);
  return {
    mark: (rows, state) => void mark(rows, state).catch(showFailure),
    undo: last && (() => void undo(last).catch(showFailure)),
  };
}

interface MarkButtonsProps {
  rows: readonly Markable[];
  mark: Marker['mark'];
  /** Icons only, for a row. */
  compact?: boolean;
  onDone?: () => void;
}

export function MarkButtons({ rows, mark, compact, onDone }: MarkButtonsProps): ReactNode {
  if (!useCan('analyst')) return null;
  const changes = (state: LookAlikeState): boolean =>
    rows.some((row) => (state === 'new' ? ownMark(row) : row.state) !== state);

  return MARKS.filter(({ state }) => changes(state)).map(({ state, label, icon }) => {
    const onClick = (): void => {
      mark(rows, state);
      onDone?.();
    };
    return compact ? (
      <IconButton
        key={state}
        size="small"
        title={label}
        label={`${label}: ${rows[0]?.name}`}
        {...{ icon, onClick }}
      />
    ) : (
      <Button key={state} {...{ icon, onClick }}>
        {label}
      </Button>
    );
  });
}
