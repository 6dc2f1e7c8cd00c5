import type { ReactNode } from 'react';
import { z } from 'zod';
import { useRead } from '#src/api/hooks.ts';
import { SelectField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { shorten } from '#src/ui/text/format.ts';
import { changeUpload, type Upload } from './uploads.ts';

const schema = z.object({ guid: z.string() });
const LATEST_LISTS = { category: 'list', sort: 'created', size: 200, values: false } as const;

/** Names the earlier list that an upload replaces. */
export function EditionChoice({ upload }: { upload: Upload }): ReactNode {
  const lists = useRead('GET /pt/v2/articles', LATEST_LISTS).data?.articles ?? [];
  const show = useDialog();
  if (lists.length === 0) return null;
  const options = lists.map(({ guid, title, source, createdDate }) => ({
    value: guid,
    label: `${shorten(title, 50)} (${source}, ${createdDate.slice(0, 10)})`,
  }));

  const save = async ({ guid }: z.input<typeof schema>): Promise<void> => {
    const editionOf = lists.find((list) => list.guid === guid);
    changeUpload(upload.id, { editionOf, source: editionOf?.source ?? upload.source });
  };
  const ask = (): void =>
    show((close) => (
      <FormDialog
        title="A new edition of an earlier list"
        schema={schema}
        defaults={{ guid: upload.editionOf?.guid ?? '' }}
        submit="Use this list"
        onSubmit={save}
        onClose={close}
      >
        <SelectField
          name="guid"
          label="Earlier list"
          hint="What has left the list stops counting, and stays in its history."
          options={[{ value: '', label: 'None: it is a new list' }, ...options]}
        />
      </FormDialog>
    ));
  return (
    <>
      {' · '}
      <button type="button" className="link" onClick={ask}>
        {upload.editionOf
          ? `New edition of ${shorten(upload.editionOf.title, 40)}`
          : 'New edition of…'}
      </button>
    </>
  );
}
