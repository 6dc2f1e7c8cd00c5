import type { ReactNode } from 'react';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { useStored, writeStored } from '#src/ui/stored.ts';
import { Key } from '#src/ui/text/badge.tsx';

export const MODIFIER_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

const SHORTCUTS = [
  ['Open the command palette', `${MODIFIER_KEY} K`],
  ['Search', '/'],
  ['Go to the next row', 'j'],
  ['Go to the previous row', 'k'],
  ['Open the row', 'Enter'],
  ['Select the row', 'x'],
  ['Close, or clear the selection', 'Esc'],
  ['Show these shortcuts', '?'],
];

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const enabled = useStored('shortcuts') !== 'off';
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="divide-y border-y">
        {SHORTCUTS.map(([action, key]) => (
          <div key={key} className="flex h-8 items-center justify-between">
            <dt>{action}</dt>
            <dd>
              <Key>{key}</Key>
            </dd>
          </div>
        ))}
      </dl>
      <Switch
        label="Use single-key shortcuts"
        checked={enabled}
        onChange={() => writeStored('shortcuts', enabled ? 'off' : 'on')}
      />
    </Dialog>
  );
}
