import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import type { Property } from '#contract/routes/attack-surface/inventory.ts';
import { ASSET_PRIORITY_LABELS, STATE_LABELS } from '#contract/terms/inventory.ts';
import { LABEL_KINDS, type LabelKind } from '#contract/terms/labels.ts';
import { useEdit } from '#src/api/hooks.ts';
import { SelectField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { changesOf, isSame } from '#src/ui/form/merge.ts';
import { countOf } from '#src/ui/text/format.ts';
import { exactly } from '../edits.ts';
import { LabelField } from '../label-field.tsx';
import { optionsOf } from './asset-parts.tsx';

const PLAIN = ['state', 'priority', 'primaryContact', 'externalID', 'note'] as const;
const UNCHANGED = { value: '', label: 'Leave unchanged' };

const text = z.string().max(4000);
const labelEdit = z.object({
  action: z.enum(['ADD', 'REMOVE', 'UPDATE']),
  ids: z.array(z.number()),
});
const schema = z.object({
  state: text,
  priority: text,
  primaryContact: text,
  externalID: text,
  note: text,
  tag: labelEdit,
  brand: labelEdit,
  organization: labelEdit,
});
type Values = z.output<typeof schema>;

/** One asset's form starts from what it has, and that of several from nothing. */
function defaultsOf(asset: AssetRecord | undefined): Values {
  const labels = (kind: LabelKind): Values['tag'] =>
    asset
      ? { action: 'UPDATE', ids: asset[`${kind}s`].map(({ id }) => id) }
      : { action: 'ADD', ids: [] };
  return {
    state: asset?.removedState ?? asset?.state ?? '',
    priority: asset?.priority ?? '',
    primaryContact: asset?.primaryContact?.name ?? '',
    externalID: asset?.externalID ?? '',
    note: asset?.note ?? '',
    tag: labels('tag'),
    brand: labels('brand'),
    organization: labels('organization'),
  };
}

/** One asset's labels are sent as additions and removals, so that a colleague's new ones stay. */
function labelProperties(name: LabelKind, values: Values, before: Values): Property[] {
  const [{ action, ids }, had] = [values[name], before[name]];
  if (had.action !== 'UPDATE') return [{ name, action, value: ids }];
  return [
    { name, action: 'ADD', value: ids.filter((id) => !had.ids.includes(id)) },
    { name, action: 'REMOVE', value: had.ids.filter((id) => !ids.includes(id)) },
  ];
}

/** Only what was changed is sent: setting a state, even to itself, takes it out of discovery's hands. */
function changedProperties(values: Values, before: Values): Property[] {
  const isChanged = (name: keyof Values): boolean => !isSame(values[name], before[name]);
  return [
    ...PLAIN.filter(isChanged).map((name) => ({ name, value: values[name] })),
    ...LABEL_KINDS.filter(isChanged).flatMap((kind) => labelProperties(kind, values, before)),
  ];
}

interface EditAssetsProps {
  assets: AssetRecord[];
  /** They are a table's selection, so the form starts empty. Otherwise one asset is edited. */
  several?: boolean;
  onDone?: () => void;
  onClose: () => void;
}

export function EditAssetsDialog({
  assets,
  several = false,
  onDone,
  onClose,
}: EditAssetsProps): ReactNode {
  const update = useEdit('POST /v1/globalinventory/update');
  const defaults = defaultsOf(several ? undefined : assets[0]);
  const choices = (labels: Record<string, string>): ReturnType<typeof optionsOf> => [
    ...(several ? [UNCHANGED] : []),
    ...optionsOf(labels),
  ];

  async function save(values: Values, base: Values): Promise<void> {
    const properties = changedProperties(values, base);
    if (properties.length === 0) return;
    const { previous } = several
      ? {}
      : changesOf(values, base, ['note', 'primaryContact', 'externalID']);
    const { updated } = await update.submit({
      vendor: assets[0]?.vendor,
      query: exactly(assets),
      properties,
      previous,
    });
    toast.success(`${countOf(updated, 'asset')} updated`);
    onDone?.();
  }

  return (
    <FormDialog
      wide
      title={several ? `Edit ${countOf(assets.length, 'asset')}` : 'Edit asset'}
      draft={several ? undefined : `asset ${assets[0]?.uuid}`}
      schema={schema}
      defaults={defaults}
      submit="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          name="state"
          label="State"
          options={choices(STATE_LABELS)}
          hint="Discovery never changes a state that you set."
        />
        <SelectField name="priority" label="Priority" options={choices(ASSET_PRIORITY_LABELS)} />
        <TextField name="primaryContact" label="Contact" />
        <TextField name="externalID" label="External ID" />
      </div>
      <LabelField kind="tag" several={several} />
      <LabelField kind="brand" several={several} />
      <LabelField kind="organization" several={several} />
      {!several && <TextareaField name="note" label="Note" rows={2} />}
    </FormDialog>
  );
}
