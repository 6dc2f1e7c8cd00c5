import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import type { RowSelection } from './use-selection.ts';

interface SelectionBarProps {
  selection: RowSelection<unknown>;
  /** How many rows match, on all pages. */
  total: number;
  /** The actions. */
  children: ReactNode;
}

export function SelectionBar({ selection, total, children }: SelectionBarProps): ReactNode {
  const { rows, loadedCount, selectAll, clear } = selection;
  const isLoading = loadedCount !== null;
  return (
    <section
      aria-label="Selection"
      className="floating sticky bottom-4 z-20! mx-auto flex flex-wrap items-center justify-center gap-1.5 p-1.5 pl-3"
    >
      <output className="pr-1.5 font-medium tabular-nums">
        {isLoading
          ? `Selecting… ${formatNumber(loadedCount)} of ${formatNumber(total)}`
          : `${formatNumber(rows.length)} selected`}
      </output>
      {!isLoading && rows.length < total && (
        <Button variant="ghost" className="text-accent!" onClick={selectAll}>
          Select all {formatNumber(total)}
        </Button>
      )}
      {!isLoading && children}
      <IconButton icon={X} label="Clear selection" onClick={clear} />
    </section>
  );
}
