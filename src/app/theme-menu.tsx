import { Monitor, Moon, Sun, SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '#src/ui/controls/button.tsx';
import { Menu, MenuChoice } from '#src/ui/overlays/menu.tsx';
import { useStored, writeStored } from '#src/ui/stored.ts';

/** public/theme.js applies the stored choice. */
export const THEMES = [
  { id: 'system', label: 'System', icon: Monitor },
  { id: 'light', label: 'Light', icon: Sun },
  { id: 'dark', label: 'Dark', icon: Moon },
];

export function ThemeMenu(): ReactNode {
  const chosen = useStored('theme') ?? 'system';
  return (
    <Menu align="end" trigger={<IconButton icon={SunMoon} label="Theme" />}>
      {THEMES.map(({ id, label, icon }) => (
        <MenuChoice
          key={id}
          icon={icon}
          checked={id === chosen}
          onSelect={() => writeStored('theme', id)}
        >
          {label}
        </MenuChoice>
      ))}
    </Menu>
  );
}
