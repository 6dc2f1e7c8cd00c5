import {
  Database,
  History,
  Keyboard,
  LogOut,
  type LucideIcon,
  PanelTop,
  Settings,
  Zap,
} from 'lucide-react';
import { useState } from 'react';
import { pages } from '#contract/pages.ts';
import { useContributions } from '#src/entity/feature.ts';
import { useRecentLookups } from '#src/entity/lookup/recent-lookups.ts';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { writeStored } from '#src/ui/stored.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';
import { useNavItems } from './sidebar.tsx';
import { THEMES } from './theme-menu.tsx';
import { signOut } from './user-menu.tsx';

const RECENT_SHOWN = 5;
const TRAILING_COUNT = /[\s\d,]+$/;

export interface PaletteCommand {
  label: string;
  hint?: string;
  icon: LucideIcon;
  to?: string;
  run?: () => void;
  /** Listed only once something is typed, to keep the first list short. */
  minor?: boolean;
}

/** Radix opens menus and tabs on a key or a pointer, but not on a bare click. */
function press(control: HTMLElement): void {
  control.focus();
  if (!control.matches('[aria-haspopup=menu], [role=tab]')) return control.click();
  control.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
}

/** Read from the page itself, so that no page has to list its actions a second time. */
function commandsOnPage(): PaletteCommand[] {
  const read = (selector: string, icon: LucideIcon, hint?: string): PaletteCommand[] =>
    [...document.querySelectorAll<HTMLElement>(selector)]
      .filter((control) => !control.matches(':disabled, [aria-disabled=true]'))
      .map((control) => ({
        label: control.ariaLabel ?? control.textContent,
        hint,
        icon,
        run: () => press(control),
      }));
  return [
    ...read('[data-page-actions] :is(a, button)', Zap),
    ...read(
      'main [role=tab][aria-selected=false], [data-link-tabs] a:not([aria-current])',
      PanelTop,
      'Tab',
    ).map((tab) => ({
      ...tab,
      label: tab.label.replace(TRAILING_COUNT, ''),
      minor: true,
    })),
  ];
}

export function useCommandGroups(): { heading: string; commands: PaletteCommand[] }[] {
  const show = useDialog();
  const [onPage] = useState(commandsOnPage);
  const recent = useRecentLookups()
    .slice(0, RECENT_SHOWN)
    .map((text) => ({ label: text, icon: History, to: pages.lookup(text) }));
  const places = [
    ...useNavItems().map(({ label, icon, to }) => ({ label, icon, to })),
    ...useContributions('data').map(({ id, label }) => ({
      label,
      hint: 'Data',
      minor: true,
      icon: Database,
      to: pages.data(id),
    })),
    ...useContributions('settings').map(({ id, label }) => ({
      label,
      hint: 'Settings',
      minor: true,
      icon: Settings,
      to: pages.settings(id),
    })),
  ];
  const general = [
    ...THEMES.map(({ id, icon }) => ({
      label: `Use the ${id} theme`,
      icon,
      run: () => writeStored('theme', id),
    })),
    {
      label: 'Keyboard shortcuts',
      icon: Keyboard,
      run: () => show((close) => <ShortcutsDialog onClose={close} />),
    },
    { label: 'Sign out', icon: LogOut, run: signOut },
  ];
  return [
    { heading: 'On this page', commands: onPage },
    { heading: 'Recent lookups', commands: recent },
    { heading: 'Go to', commands: places },
    { heading: 'General', commands: general },
  ];
}
