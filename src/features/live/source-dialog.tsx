import type { ReactNode } from 'react';
import { liveRoutes, type LiveSourceRecord } from '#contract/routes/data/live.ts';
import { useEdit } from '#src/api/hooks.ts';
import { CheckboxField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { ExternalLink } from '#src/ui/text/external-link.tsx';

const ROUTE = 'POST /api/v1/live-sources/:name';
const schema = liveRoutes[ROUTE].input.omit({ name: true });

interface Props {
  source: LiveSourceRecord;
  /** Saving also switches it on. */
  switchOn?: boolean;
  onClose: () => void;
}

function KeyFields({ label, required, saved }: NonNullable<LiveSourceRecord['key']>): ReactNode {
  const hint = saved
    ? 'A key is saved. Leave this empty to keep it.'
    : 'It is stored encrypted, and never shown again.';
  return (
    <>
      <TextField
        name="key"
        type="password"
        autoComplete="new-password"
        label={required ? label : `${label} (optional)`}
        hint={hint}
      />
      {saved && <CheckboxField name="removeKey" label="Remove the saved key" />}
    </>
  );
}

export function SourceDialog({ source, switchOn, onClose }: Props): ReactNode {
  const { name, label, key, terms, termsAcceptedBy, kind } = source;
  const edit = useEdit(ROUTE, `${label} ${switchOn ? 'switched on' : 'saved'}`);
  const hasAddress = kind === 'provider' || kind === 'feed';
  const defaults = {
    address: hasAddress ? (source.address ?? '') : undefined,
    perMinute: source.perMinute ?? undefined,
    everyHours: source.everyHours ?? undefined,
  };
  const description = (
    <>
      {source.description}{' '}
      {source.website && <ExternalLink href={source.website}>Website</ExternalLink>}
    </>
  );

  return (
    <FormDialog
      title={label}
      description={description}
      schema={schema}
      defaults={defaults}
      submit={switchOn ? 'Switch on' : 'Save'}
      onSubmit={(values) => edit.submit({ ...values, name, enabled: switchOn })}
      onClose={onClose}
    >
      {key && <KeyFields {...key} />}
      {terms && !termsAcceptedBy && (
        <div className="flex flex-col gap-2 rounded-md bg-surface-sunken p-3">
          <p>{terms}</p>
          <CheckboxField name="acceptTerms" label={`We may use ${label} under its terms`} />
        </div>
      )}
      {termsAcceptedBy && (
        <p className="text-muted">
          {terms} Accepted by {termsAcceptedBy}.
        </p>
      )}
      {hasAddress && (
        <TextField
          name="address"
          label="Address"
          placeholder="https://spoor.example.com/v2"
          hint={key?.saved && 'Changing it to another server removes the saved key.'}
        />
      )}
      {source.perMinute !== null && (
        <TextField
          name="perMinute"
          type="number"
          label="Calls a minute"
          hint="Monitors and discovery use half of them at most."
        />
      )}
      {source.everyHours !== null && (
        <TextField name="everyHours" type="number" label="Hours between updates" />
      )}
    </FormDialog>
  );
}
