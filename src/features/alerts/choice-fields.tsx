import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import {
  ALERT_KIND_LABELS,
  ALERT_KINDS,
  type AlertKind,
  DIGEST_HOUR,
  FREQUENCIES,
  type Frequency,
} from '#contract/terms/alerts.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { SelectField } from '#src/ui/form/fields.tsx';

export const FREQUENCY_LABELS: Record<Frequency, string> = {
  immediate: 'At once',
  daily: `Daily, at ${String(DIGEST_HOUR).padStart(2, '0')}:00 UTC`,
};

const frequencies = FREQUENCIES.map((value) => ({ value, label: FREQUENCY_LABELS[value] }));

/** The fields `kinds` and `frequency` of a form: which alerts are sent, and when. */
export function ChoiceFields(): ReactNode {
  const { field, fieldState } = useController<{ kinds: AlertKind[] }, 'kinds'>({ name: 'kinds' });
  const set = (kind: AlertKind, on: boolean): void =>
    field.onChange(ALERT_KINDS.filter((each) => (each === kind ? on : field.value.includes(each))));
  return (
    <>
      <fieldset className="flex flex-col items-start">
        <legend className="mb-1 font-medium">Kinds of alert</legend>
        {ALERT_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            label={ALERT_KIND_LABELS[kind]}
            checked={field.value.includes(kind)}
            onChange={(event) => set(kind, event.target.checked)}
          />
        ))}
        {fieldState.invalid && (
          <p role="alert" className="text-xs text-danger">
            Choose at least one kind
          </p>
        )}
      </fieldset>
      <SelectField name="frequency" label="Send" options={frequencies} />
    </>
  );
}
