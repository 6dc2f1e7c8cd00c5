import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { z } from 'zod';
import type { LabelInUse } from '#contract/routes/workspace/workspace.ts';
import {
  LABEL_NOUNS,
  type LabelKind,
  TAG_COLORS,
  TAG_TYPES,
  type TagType,
} from '#contract/terms/labels.ts';
import { Field, SelectField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { capitalize, countOf } from '#src/ui/text/format.ts';
import { TagDot } from '#src/ui/text/tag.tsx';
import { useLabelEdits } from './label-edits.ts';

export const TAG_TYPE_LABELS: Record<TagType, string> = { INVENTORY: 'Assets', EVENT: 'Alerts' };

export const colorName = (color: string): string => capitalize(color.replace('-', ' '));

interface DialogProps {
  kind: LabelKind;
  onClose: () => void;
}

function ColorField(): ReactNode {
  return (
    <Field name="color" label="Colour" labelled>
      {({ name, value, onChange }) => (
        <fieldset className="grid grid-cols-2 gap-1 sm:grid-cols-4">
          <legend className="mb-1 font-medium">Colour</legend>
          {TAG_COLORS.map((color) => (
            <label
              key={color}
              className={clsx(
                'relative flex h-8 items-center gap-2 rounded-md border px-2 text-xs',
                'whitespace-nowrap has-checked:border-accent has-checked:bg-accent-soft',
                'has-checked:font-medium',
              )}
            >
              <input
                type="radio"
                name={name}
                checked={value === color}
                onChange={() => onChange(color)}
                className="absolute inset-0 cursor-pointer appearance-none rounded-md"
              />
              <TagDot color={color} />
              {colorName(color)}
            </label>
          ))}
        </fieldset>
      )}
    </Field>
  );
}

const namesIn = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

const creation = z.object({
  names: z.string().trim().min(1, 'Enter at least one name'),
  type: z.enum(TAG_TYPES),
  color: z.string(),
});

export function NewLabelsDialog({ kind, onClose }: DialogProps): ReactNode {
  const { create } = useLabelEdits(kind);
  const types = TAG_TYPES.map((value) => ({ value, label: TAG_TYPE_LABELS[value] }));
  return (
    <FormDialog
      title={`Add ${LABEL_NOUNS[kind]}s`}
      draft={`add ${kind}s`}
      schema={creation}
      defaults={{ names: '', type: 'INVENTORY', color: 'blue' }}
      submit={`Add ${LABEL_NOUNS[kind]}s`}
      onSubmit={({ names, ...look }) => create(namesIn(names).map((name) => ({ name, ...look })))}
      onClose={onClose}
    >
      <TextareaField name="names" label="Names" hint="One on each line." />
      {kind === 'tag' && <SelectField name="type" label="Applies to" options={types} />}
      {kind === 'tag' && <ColorField />}
    </FormDialog>
  );
}

const edit = z.object({
  changedName: z.string().trim().min(1, 'Enter a name').max(100),
  color: z.string().optional(),
});

export function EditLabelDialog({
  kind,
  label,
  onClose,
}: DialogProps & { label: LabelInUse }): ReactNode {
  const { change } = useLabelEdits(kind);
  return (
    <FormDialog
      title={`Edit ${label.name}`}
      schema={edit}
      defaults={{ changedName: label.name, color: label.color ?? undefined }}
      submit="Save"
      onSubmit={(values) => change([{ id: label.id, ...values }])}
      onClose={onClose}
    >
      <TextField name="changedName" label="Name" autoComplete="off" />
      {kind === 'tag' && <ColorField />}
    </FormDialog>
  );
}

export function RecolorDialog({
  labels,
  onClose,
}: {
  labels: LabelInUse[];
  onClose: () => void;
}): ReactNode {
  const { change } = useLabelEdits('tag');
  return (
    <FormDialog
      title={`Recolour ${countOf(labels.length, 'tag')}`}
      schema={edit.pick({ color: true })}
      defaults={{ color: labels[0]?.color ?? undefined }}
      submit="Save"
      onSubmit={({ color }) =>
        change(labels.map(({ id, name }) => ({ id, changedName: name, color })))
      }
      onClose={onClose}
    >
      <ColorField />
    </FormDialog>
  );
}
