import { ChevronDown, ListFilter, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Menu, MenuChoice } from '#src/ui/overlays/menu.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import type { Filter, TableState } from './table-state.ts';

const TYPING_PAUSE_MS = 200;

export interface Chip {
  label: string;
  onRemove: () => void;
}

export function FilterChip({ label, onRemove }: Chip): ReactNode {
  return (
    <span className="inline-flex h-6 max-w-full items-center rounded-full bg-accent-soft pl-2.5 text-xs font-medium text-accent">
      <span className="truncate">{label}</span>
      <button
        type="button"
        aria-label={`Remove filter ${label}`}
        onClick={onRemove}
        className="grid size-6 shrink-0 place-items-center rounded-full hover:text-text"
      >
        <X className="size-3" />
      </button>
    </span>
  );
}

function chosenValues(filter: Filter, state: TableState): string[] {
  return [state.params.filters[filter.name] ?? []].flat();
}

export function chipsOf(filters: readonly Filter[], state: TableState): Chip[] {
  return filters.flatMap((filter) => {
    const labels = chosenValues(filter, state).map(
      (value) => filter.options?.find((option) => option.value === value)?.label ?? value,
    );
    if (labels.length === 0) return [];
    const onRemove = (): void => state.change({ [filter.name]: undefined });
    return [{ label: `${filter.label}: ${labels.join(', ')}`, onRemove }];
  });
}

export function FilterMenu({ filter, state }: { filter: Filter; state: TableState }): ReactNode {
  const { name, label, options, multiple } = filter;
  const chosen = chosenValues(filter, state);
  if (!options?.length) return null;

  function toggle(value: string): void {
    const others = multiple ? chosen.filter((each) => each !== value) : [];
    state.change({ [name]: chosen.includes(value) ? others : [...others, value] });
  }

  const trigger = (
    <Button variant="ghost" className="gap-1 px-2!" aria-label={`Filter by ${label.toLowerCase()}`}>
      <span>{label}</span>
      <ChevronDown className="size-3.5" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {options.map((option) => (
        <MenuChoice
          key={option.value}
          multiple={multiple}
          checked={chosen.includes(option.value)}
          onSelect={() => toggle(option.value)}
        >
          {option.label}
          {option.count !== undefined && (
            <span className="text-muted tabular-nums"> {formatNumber(option.count)}</span>
          )}
        </MenuChoice>
      ))}
    </Menu>
  );
}

export function TextFilter({ label, state }: { label: string; state: TableState }): ReactNode {
  const applied = state.params.filter ?? '';
  // What is typed leads the URL until the URL has caught up.
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === applied) setTyped(null);

  const apply = useEffectEvent((filter: string) => state.change({ filter }, { replace: true }));
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => apply(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <div className="relative max-sm:flex-[1_1_12rem] sm:w-56">
      <ListFilter className="pointer-events-none absolute top-2 left-2.5 text-muted" />
      <Input
        aria-label={label}
        placeholder={label}
        maxLength={253}
        value={typed ?? applied}
        onChange={(event) => setTyped(event.target.value)}
        className="border-border-strong! pl-8"
      />
    </div>
  );
}
