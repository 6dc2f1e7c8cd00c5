import type { ReactNode } from 'react';
import { z } from 'zod';
import type { MachineName } from '#contract/routes/intel/machines.ts';
import { useEdit } from '#src/api/hooks.ts';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';

const schema = z.object({ label: z.string().trim().max(100), owner: z.string().trim().max(100) });

interface Props {
  machine: MachineName;
  at: string | undefined;
  onClose: () => void;
}

export function LabelDialog({ machine, at, onClose }: Props): ReactNode {
  const { address, mac, label, owner } = machine;
  const save = useEdit('PUT /api/v1/machines/:address', 'Machine saved');
  return (
    <FormDialog
      title="Label and owner"
      description={
        mac
          ? `They follow the device ${mac} to any address that it is given.`
          : `They stay with ${address}, since no DHCP lease names its device.`
      }
      schema={schema}
      defaults={{ label: label ?? '', owner: owner ?? '' }}
      submit="Save"
      onSubmit={(values) => save.submit({ address, at, ...values })}
      onClose={onClose}
    >
      <TextField name="label" label="Label" hint="Shown in place of its host name." />
      <TextField name="owner" label="Owner" hint="Who to call about it." />
    </FormDialog>
  );
}
