import { ChevronDown, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Menu, MenuChoice } from '#src/ui/overlays/menu.tsx';
import { countOf, formatNumber, type Noun } from '#src/ui/text/format.ts';
import { PAGE_SIZES, type TableState } from './table-state.ts';

interface PagerProps {
  state: TableState;
  noun: Noun;
  total: number;
  updating: boolean;
}

export function Pager({ state, noun, total, updating }: PagerProps): ReactNode {
  const { page, size } = state.params;
  const last = Math.min((page + 1) * size, total);
  const range = total > size ? `${formatNumber(page * size + 1)}–${formatNumber(last)} of ` : '';
  const turn = (step: number): void => state.change({ page: String(page + step + 1) });
  const sizeButton = (
    <Button variant="ghost" size="small" className="max-sm:hidden">
      {size} a page
      <ChevronDown />
    </Button>
  );

  return (
    <div className="flex h-9 items-center gap-1 border-t pr-1.5 pl-3 text-xs text-muted">
      <output className="flex-1 truncate tabular-nums">
        {updating ? 'Updating…' : range + countOf(total, noun)}
      </output>
      {total > Math.min(...PAGE_SIZES) && (
        <>
          <Menu align="end" trigger={sizeButton}>
            {PAGE_SIZES.map((each) => (
              <MenuChoice
                key={each}
                checked={each === size}
                onSelect={() => state.change({ size: String(each) })}
              >
                {each} a page
              </MenuChoice>
            ))}
          </Menu>
          <IconButton
            size="small"
            icon={ChevronLeft}
            label="Previous page"
            disabled={page === 0}
            onClick={() => turn(-1)}
          />
          <IconButton
            size="small"
            icon={ChevronRight}
            label="Next page"
            disabled={last >= total}
            onClick={() => turn(1)}
          />
        </>
      )}
    </div>
  );
}
