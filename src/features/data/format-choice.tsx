import type { ReactNode } from 'react';
import { z } from 'zod';
import { SelectField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { useFormats } from './formats.ts';
import { chooseFormat } from './upload-queue.ts';
import type { Upload } from './uploads.ts';

const schema = z.object({ format: z.string() });

/** For a file whose content does not tell: a bare list of names may be a scan or a blocklist. */
export function FormatChoice({ upload }: { upload: Upload }): ReactNode {
  const formats = useFormats().data?.results;
  const show = useDialog();
  if (!formats) return null;
  const options = formats
    .map(({ name, label }) => ({ value: name, label }))
    .toSorted((a, b) => a.label.localeCompare(b.label));

  const save = async (values: z.input<typeof schema>): Promise<void> => {
    const format = formats.find(({ name }) => name === values.format);
    if (format) chooseFormat(upload, format);
  };
  const ask = (): void =>
    show((close) => (
      <FormDialog
        title="Choose the format"
        schema={schema}
        defaults={{ format: upload.format?.name ?? 'indicator-list' }}
        submit="Use this format"
        onSubmit={save}
        onClose={close}
      >
        <SelectField name="format" label="Format" options={options} />
      </FormDialog>
    ));
  return (
    <>
      {' · '}
      <button type="button" className="link" onClick={ask}>
        Choose the format
      </button>
    </>
  );
}
