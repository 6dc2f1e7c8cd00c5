import type { ReactNode } from 'react';
import { z } from 'zod';
import { retentionDays, type SourceRecord } from '#contract/routes/data/data.ts';
import { useEdit } from '#src/api/hooks.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';

const schema = z.object({ retentionDays });

export function RetentionDialog(props: { source: SourceRecord; onClose(): void }): ReactNode {
  const { source, onClose } = props;
  const change = useEdit('POST /api/v1/sources/:id', 'Retention saved');
  return (
    <FormDialog
      title={`Retention of ${source.name}`}
      schema={schema}
      defaults={{ retentionDays: source.retentionDays }}
      submit="Save"
      onSubmit={(values) => change.submit({ id: source.id, ...values })}
      onClose={onClose}
    >
      <TextField
        name="retentionDays"
        type="number"
        label="Days to keep"
        placeholder="Forever"
        hint="Leave it empty to keep everything. Articles, indicators and CVEs are always kept."
      />
      <Notice tone="warning">
        Sightings last seen longer ago are deleted for good: when you save, and daily from then on.
      </Notice>
    </FormDialog>
  );
}
