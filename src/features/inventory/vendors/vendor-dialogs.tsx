import type { ReactNode } from 'react';
import { z } from 'zod';
import type { VendorRecord } from '#contract/routes/attack-surface/vendors.ts';
import { VENDOR_TIER_LABELS, VENDOR_TIERS } from '#contract/terms/inventory.ts';
import { upload } from '#src/api/files.ts';
import { useEdit } from '#src/api/hooks.ts';
import { SelectField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { optionsOf } from '../assets/asset-parts.tsx';
import { FileField, ImportDialog } from '../assets/import-dialog.tsx';
import { splitValues } from '../edits.ts';

const vendorSchema = z.object({
  name: z.string().trim().min(1).max(100),
  tier: z.enum(VENDOR_TIERS),
  owner: z.string().max(100),
});
const newVendorSchema = vendorSchema.extend({ seeds: z.string().trim().min(1) });
const fileSchema = z.object({ file: z.instanceof(File, { error: 'Choose a file' }) });

function RelationshipFields(): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <SelectField
        name="tier"
        label="Tier"
        options={optionsOf(VENDOR_TIER_LABELS)}
        hint="How much you depend on it."
      />
      <TextField name="owner" label="Owner" hint="Who looks after it on your side." />
    </div>
  );
}

export function AddVendorDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useEdit('POST /api/v1/vendors', 'Vendor added');
  return (
    <FormDialog
      title="Add a vendor"
      description="Its assets are discovered as yours are, and are kept apart from them."
      draft="add vendor"
      schema={newVendorSchema}
      defaults={{ name: '', seeds: '', tier: 'standard', owner: '' }}
      submit="Add"
      onSubmit={(values) => add.submit({ ...values, seeds: splitValues(values.seeds) })}
      onClose={onClose}
    >
      <TextField name="name" label="Name" />
      <TextareaField
        name="seeds"
        label="Domains"
        rows={3}
        className="font-mono"
        spellCheck={false}
        hint="One a line. Address blocks and AS numbers work too."
      />
      <RelationshipFields />
    </FormDialog>
  );
}

export function EditVendorDialog({
  vendor,
  onClose,
}: {
  vendor: VendorRecord;
  onClose: () => void;
}): ReactNode {
  const save = useEdit('PUT /api/v1/vendors/:id', 'Vendor saved');
  const { id, name, tier, owner } = vendor;
  return (
    <FormDialog
      title={`Edit ${name}`}
      schema={vendorSchema}
      defaults={{ name, tier, owner }}
      submit="Save"
      onSubmit={(values) => save.submit({ ...values, id })}
      onClose={onClose}
    >
      <TextField name="name" label="Name" />
      <RelationshipFields />
    </FormDialog>
  );
}

export function ImportVendorsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <ImportDialog
      title="Import vendors"
      noun="vendor"
      schema={fileSchema}
      defaults={{}}
      submit="Import"
      send={({ file }) => upload('POST /api/v1/vendors/import', { file: file.name }, file)}
      onClose={onClose}
    >
      <FileField
        label="CSV or xlsx file"
        hint="Columns named Vendor and Domains, and Tier and Owner if you have them. A vendor that you already have is updated."
      />
    </ImportDialog>
  );
}
