import type { ReactNode } from 'react';
import { z } from 'zod';
import type { ImportOutcome } from '#contract/routes/attack-surface/vendors.ts';
import { ASSET_STATES, STATE_LABELS } from '#contract/terms/inventory.ts';
import { upload } from '#src/api/files.ts';
import type { TargetDialogProps } from '#src/entity/feature.ts';
import { SelectField, TextareaField } from '#src/ui/form/fields.tsx';
import { FileField, ImportDialog } from './import-dialog.tsx';

const schema = z
  .object({ pasted: z.string(), file: z.instanceof(File).nullable(), state: z.enum(ASSET_STATES) })
  .refine(({ pasted, file }) => (pasted.trim() === '') !== (file === null), {
    path: ['pasted'],
    message: 'Either paste some assets or choose a file',
  });

const STATES = ASSET_STATES.map((value) => ({ value, label: STATE_LABELS[value] }));

interface AddAssetsProps {
  vendor?: number;
  pasted?: string;
  onClose: () => void;
}

export function AddAssetsDialog({ vendor, pasted = '', onClose }: AddAssetsProps): ReactNode {
  function send({ file, state, ...values }: z.output<typeof schema>): Promise<ImportOutcome> {
    const input = { vendor, state, file: file?.name ?? 'The list' };
    return upload('POST /api/v1/inventory/import', input, file ?? new Blob([values.pasted]));
  }

  return (
    <ImportDialog
      title="Add assets"
      noun="asset"
      draft={pasted ? undefined : `add assets ${vendor}`}
      schema={schema}
      defaults={{ pasted, file: null, state: 'CONFIRMED' }}
      submit="Add"
      send={send}
      onClose={onClose}
    >
      <TextareaField
        name="pasted"
        label="Assets"
        rows={6}
        className="font-mono"
        spellCheck={false}
        hint="One a line: domains, hosts, addresses, blocks, AS numbers, URLs, e-mail addresses or certificate hashes."
      />
      <FileField
        label="Or a CSV or xlsx file"
        hint="A column named Asset, and any of Type, State, Priority, Tags, Brands, Business units, Contact, External ID and Note."
      />
      <SelectField
        name="state"
        label="State"
        options={STATES}
        hint="A file changes the state of a listed asset only through its State column."
      />
    </ImportDialog>
  );
}

export function AddValuesDialog({ targets, onClose }: TargetDialogProps): ReactNode {
  return <AddAssetsDialog pasted={targets.map(({ text }) => text).join('\n')} onClose={onClose} />;
}
