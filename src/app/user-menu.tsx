import { ChevronsUpDown, Keyboard, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { useUser } from '#src/api/session.ts';
import { useContributions } from '#src/entity/feature.ts';
import { deleteAllDrafts } from '#src/ui/form/drafts.ts';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '#src/ui/overlays/menu.tsx';
import { capitalize, errorMessage } from '#src/ui/text/format.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';

/** Loads the sign-in page afresh, so that nothing of the user's stays in memory. */
export function signOut(): void {
  api('DELETE /api/v1/session', {}).then(
    () => {
      deleteAllDrafts();
      location.assign(pages.signIn());
    },
    (error: unknown) => toast.error(errorMessage(error)),
  );
}

export function UserMenu(): ReactNode {
  const user = useUser();
  const show = useDialog();
  const ownSettings = useContributions('settings').filter(({ group }) => group === 'Account');
  const name = user.name || user.email.replace(/@.*/, '');

  const trigger = (
    <button
      type="button"
      className="m-2 flex items-center gap-2 rounded-md p-1.5 text-left hover:bg-surface-hover"
    >
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
      >
        {Array.from(name)[0]}
      </span>
      <span className="min-w-0 flex-1">
        <span className="sr-only">Account menu: </span>
        <span className="block truncate leading-4 font-medium">{name}</span>
        <span className="block truncate text-xs text-muted">{user.organization}</span>
      </span>
      <ChevronsUpDown className="size-3.5 text-muted" />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel>
        {user.email} · {capitalize(user.role)}
      </MenuLabel>
      {ownSettings.map(({ id, label }) => (
        <MenuItem key={id} to={pages.settings(id)}>
          {label}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem
        icon={Keyboard}
        onSelect={() => show((close) => <ShortcutsDialog onClose={close} />)}
      >
        Keyboard shortcuts
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={signOut}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
