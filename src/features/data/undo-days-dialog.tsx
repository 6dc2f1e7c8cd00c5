import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { type SourceRecord, undoneDays } from '#contract/routes/data/data.ts';
import { useEdit } from '#src/api/hooks.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';

export function UndoDaysDialog(props: { source: SourceRecord; onClose(): void }): ReactNode {
  const { source, onClose } = props;
  const undo = useEdit('DELETE /api/v1/sources/:id/days');
  const navigate = useNavigate();
  const lastDay = source.lastSeen?.slice(0, 10) ?? '';
  return (
    <FormDialog
      title={`Undo days of ${source.name}`}
      schema={undoneDays}
      defaults={{ start: lastDay, end: lastDay }}
      submit="Undo these days"
      onSubmit={async (days) => {
        const { id } = await undo.submit({ id: source.id, ...days, wait: false });
        await navigate(pages.import(id));
      }}
      onClose={onClose}
    >
      <TextField name="start" type="date" label="First day" hint="Days are in UTC." />
      <TextField name="end" type="date" label="Last day" />
      <Notice tone="warning">
        All that this source saw on these days is deleted for good. Posting its logs again does not
        bring it back.
      </Notice>
    </FormDialog>
  );
}
