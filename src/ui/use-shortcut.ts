import { useEffectEvent, useLayoutEffect } from 'react';
import { readStored } from './stored.ts';

const TAKES_KEYS =
  'input:not([type=checkbox]), textarea, select, [role=dialog], [role=alertdialog], [role=menu]';

/** A single-key shortcut. It pauses in fields, menus and dialogs, and the user can turn it off. */
export function useShortcut(key: string, run: (event: KeyboardEvent) => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    if (event.defaultPrevented || readStored('shortcuts') === 'off') return;
    run(event);
  });

  // Before the first paint, so that a key works as soon as its page can be seen.
  useLayoutEffect(() => {
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
}
