import type { ReactNode } from 'react';
import { liveRoutes } from '#contract/routes/data/live.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';

const NAME_HINT = 'Its data is stored under this name.';

export function AddFeedDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useEdit('POST /api/v1/feeds', 'Feed added');
  const formats = useRead('GET /api/v1/formats', {}).data?.results ?? [];
  const options = [
    { value: '', label: 'Tell from the content' },
    ...formats.map(({ name, label }) => ({ value: name, label })),
  ];
  return (
    <FormDialog
      title="Add a feed"
      description="A TAXII collection, a MISP feed or any file that Spoor can import, fetched on a schedule."
      schema={liveRoutes['POST /api/v1/feeds'].input}
      defaults={{ name: '', address: '', format: '', everyHours: 24, key: '' }}
      submit="Add feed"
      onSubmit={add.submit}
      onClose={onClose}
    >
      <TextField name="name" label="Name" hint={NAME_HINT} />
      <TextField
        name="address"
        label="Address"
        placeholder="https://example.com/blocklist.txt"
        hint="A MISP feed’s ends in /manifest.json, and a TAXII 2.1 collection’s in /collections/ID/."
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField name="format" label="Format" options={options} />
        <TextField name="everyHours" type="number" label="Hours between updates" />
      </div>
      <TextField
        name="key"
        type="password"
        autoComplete="new-password"
        label="Authorization header (optional)"
        hint="Such as “Bearer” and a token or, for TAXII, user:password. It is stored encrypted, and never shown again."
      />
    </FormDialog>
  );
}

export function AddFolderDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useEdit('POST /api/v1/watched-folders', 'Watching the folder');
  return (
    <FormDialog
      title="Watch a folder"
      description="Spoor reads the logs in it as they grow and rotate, and changes none of them."
      schema={liveRoutes['POST /api/v1/watched-folders'].input}
      defaults={{ name: '', path: '' }}
      submit="Watch folder"
      onSubmit={add.submit}
      onClose={onClose}
    >
      <TextField name="name" label="Name" hint={NAME_HINT} />
      <TextField name="path" label="Folder on the server" placeholder="/opt/zeek/logs" />
    </FormDialog>
  );
}
