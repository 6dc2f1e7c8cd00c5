import type { ReactNode } from 'react';
import { z } from 'zod';
import { TextareaField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { changeUpload, type Upload } from './uploads.ts';

/** Targets travel in the upload's address. */
const schema = z.object({ targets: z.string().trim().max(4000) });

/** Declares that a scan covered its hosts in full, so that it closes what it lacks. */
export function CompleteChoice({ upload }: { upload: Upload }): ReactNode {
  const show = useDialog();
  const withdraw = (): void => changeUpload(upload.id, { complete: undefined });
  const ask = (): void =>
    show((close) => (
      <FormDialog
        title="Declare this scan complete"
        description="Every finding that this tool reported on these hosts before, and that the scan lacks, will close. Undoing the import reopens them."
        schema={schema}
        defaults={{ targets: '' }}
        submit="Declare complete"
        onSubmit={async (complete) => changeUpload(upload.id, { complete })}
        onClose={close}
      >
        <TextareaField
          name="targets"
          label="Other targets"
          rows={3}
          hint="Optional. Hosts or blocks that were scanned, but are not in the file because nothing was found."
        />
      </FormDialog>
    ));
  return (
    <>
      {upload.complete ? ' · Declared complete · ' : ' · '}
      <button type="button" className="link" onClick={upload.complete ? withdraw : ask}>
        {upload.complete ? 'Withdraw' : 'Declare complete…'}
      </button>
    </>
  );
}
