import { type ReactNode, useId } from 'react';
import { z } from 'zod';
import { dateOrder, type LogSettings, timeZone } from '#contract/routes/data/log-reading.ts';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';

export const clockSchema = z.object({
  timeZone: z.string().refine((zone) => !zone || timeZone.safeParse(zone).success, {
    error: 'Enter a time zone, such as Europe/Berlin or UTC',
  }),
  dateOrder: z.enum(['', ...dateOrder.options]),
});

const DATE_ORDERS = [
  { value: '', label: 'Tell from the file' },
  { value: 'day-first', label: 'Day first: 31/12/2025' },
  { value: 'month-first', label: 'Month first: 12/31/2025' },
];

export function toClockSettings(values: z.input<typeof clockSchema>): LogSettings {
  return { timeZone: values.timeZone || undefined, dateOrder: values.dateOrder || undefined };
}

/** How to read times that name no zone, and dates that name no month. */
export function ClockFields({ unset = 'UTC' }: { unset?: string }): ReactNode {
  const list = useId();
  return (
    <>
      <TextField name="timeZone" label="Time zone" placeholder={unset} list={list} />
      <datalist id={list}>
        {['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => (
          <option key={zone}>{zone}</option>
        ))}
      </datalist>
      <SelectField name="dateOrder" label="Date order" options={DATE_ORDERS} />
    </>
  );
}

interface ClockDialogProps {
  of: string;
  current: { [Name in 'timeZone' | 'dateOrder']?: LogSettings[Name] | null };
  /** What an empty zone stands for. */
  unset?: string;
  onSave(settings: LogSettings): Promise<unknown>;
  onClose(): void;
}

export function ClockDialog({ of, current, unset, onSave, onClose }: ClockDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Time zone of ${of}`}
      description="For logs whose times name no zone. The source remembers it for later imports; what is already stored keeps its times."
      schema={clockSchema}
      defaults={{ timeZone: current.timeZone ?? '', dateOrder: current.dateOrder ?? '' }}
      submit="Save"
      onSubmit={(values) => onSave(toClockSettings(values))}
      onClose={onClose}
    >
      <ClockFields unset={unset} />
    </FormDialog>
  );
}
