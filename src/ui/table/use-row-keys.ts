import { type RefObject, useRef } from 'react';
import { useShortcut } from '#src/ui/use-shortcut.ts';

/** j and k move between rows, x selects one and Enter opens it. Put the ref on the `tbody`. */
export function useRowKeys(): RefObject<HTMLTableSectionElement | null> {
  const body = useRef<HTMLTableSectionElement>(null);

  function focusedRow(): HTMLTableRowElement | undefined {
    return [...(body.current?.rows ?? [])].find((row) => row.contains(document.activeElement));
  }

  function move(event: KeyboardEvent, step: number): void {
    // Of several tables, the keys belong to the one with focus, or else to the first.
    const active =
      document.activeElement?.closest('[data-rows]') ?? document.querySelector('[data-rows]');
    if (!body.current || active !== body.current) return;
    event.preventDefault();
    const row = focusedRow();
    body.current.rows[row ? row.sectionRowIndex + step : 0]?.focus();
  }

  useShortcut('j', (event) => move(event, 1));
  useShortcut('k', (event) => move(event, -1));
  useShortcut('x', () => focusedRow()?.querySelector<HTMLElement>('[data-select]')?.click());
  useShortcut('Enter', (event) => {
    const row = focusedRow();
    if (!row || row !== event.target) return;
    event.preventDefault();
    row.querySelector<HTMLElement>('a, button')?.click();
  });
  return body;
}
