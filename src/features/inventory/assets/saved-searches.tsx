import { Bookmark, BookmarkPlus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Menu, MenuChoice, MenuItem, MenuSeparator } from '#src/ui/overlays/menu.tsx';

type SavedSearch = Output<'POST /api/v1/inventory/saved-searches'>;

const schema = z.object({ name: z.string().trim().min(1).max(100) });

interface SavedSearchesProps {
  vendor: number | undefined;
  searches: SavedSearch[];
  open: SavedSearch | undefined;
  /** What the table shows now. */
  filters: unknown;
}

export function SavedSearches({ vendor, searches, open, filters }: SavedSearchesProps): ReactNode {
  const save = useEdit('POST /api/v1/inventory/saved-searches', 'Search saved');
  const remove = useEdit('DELETE /api/v1/inventory/saved-searches/:id', 'Search deleted');
  const denied = useDenied('analyst');
  const navigate = useNavigate();
  const confirm = useConfirm();
  const show = useDialog();
  const go = (saved?: number): void => void navigate(pages.inventory({ vendor, saved }));

  const askForName = (): void =>
    show((close) => (
      <FormDialog
        title="Save this search"
        description="Everyone in your organization can use it. It replaces any search of the same name."
        schema={schema}
        defaults={{ name: open?.savedSearchName ?? '' }}
        submit="Save"
        onSubmit={async ({ name }) => go((await save.submit({ name, filters })).savedSearchID)}
        onClose={close}
      >
        <TextField name="name" label="Name" />
      </FormDialog>
    ));

  const askToDelete = ({ savedSearchID: id, savedSearchName: name }: SavedSearch): void =>
    confirm({
      title: `Delete ${name}?`,
      body: 'The search is deleted for everyone. No asset changes.',
      action: 'Delete',
      run: () => remove.submit({ id }).then(() => go()),
    });

  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" icon={Bookmark} aria-label="Saved searches">
          Saved
        </Button>
      }
    >
      {searches.map(({ savedSearchID: id, savedSearchName }) => (
        <MenuChoice key={id} checked={id === open?.savedSearchID} onSelect={() => go(id)}>
          {savedSearchName}
        </MenuChoice>
      ))}
      {searches.length > 0 && <MenuSeparator />}
      <MenuItem icon={BookmarkPlus} disabledReason={denied} onSelect={askForName}>
        Save this search
      </MenuItem>
      {open && (
        <MenuItem icon={Trash2} danger disabledReason={denied} onSelect={() => askToDelete(open)}>
          Delete {open.savedSearchName}
        </MenuItem>
      )}
    </Menu>
  );
}
