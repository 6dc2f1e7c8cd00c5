import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useWatch } from 'react-hook-form';
import { z } from 'zod';
import type { LogSettings, MappingPreview } from '#contract/routes/data/log-reading.ts';
import {
  faultOfMapping,
  LOG_FIELD_NAMES,
  LOG_FIELDS,
  type LogField,
  readMapping,
  writeMapping,
} from '#contract/terms/log-reading.ts';
import { DETECTION_BYTES } from '#contract/terms/sources.ts';
import { upload as send } from '#src/api/files.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { SelectField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { ClockFields, clockSchema, toClockSettings } from './clock-fields.tsx';
import { MappedEvents } from './mapped-events.tsx';
import type { Upload } from './uploads.ts';

const schema = clockSchema.extend({ mapping: z.record(z.string(), z.string()) });
type Values = z.input<typeof schema>;

const ALWAYS_SHOWN: LogField[] = ['time', 'machine', 'address', 'port', 'query', 'name', 'url'];

function toSettings(values: Values): LogSettings {
  return { ...toClockSettings(values), columns: writeMapping(values.mapping) };
}

function useMappingPreview({ id, file, source }: Upload, settings: LogSettings = {}) {
  const input = { ...settings, file: file.name, source: source.trim() || undefined };
  return useQuery({
    queryKey: ['mapping', id, input],
    queryFn: () => send('POST /api/v1/imports/columns', input, file.slice(0, DETECTION_BYTES * 2)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

function LivePreview({ upload }: { upload: Upload }): ReactNode {
  const values = useWatch() as Values;
  const isZoneTyped = clockSchema.safeParse(values).success;
  const settings = toSettings(isZoneTyped ? values : { ...values, timeZone: '' });
  const { data, error } = useMappingPreview(upload, settings);

  const problem = error ? errorMessage(error) : (faultOfMapping(values.mapping) ?? data?.problem);
  if (problem) return <Notice tone="warning">{problem}</Notice>;
  return data && <MappedEvents preview={data} />;
}

interface MappingProps {
  upload: Upload;
  onSave(settings: LogSettings): void;
  onClose(): void;
}

function MappingForm(props: MappingProps & { first: MappingPreview }): ReactNode {
  const { upload, first, onSave, onClose } = props;
  const [showsAll, setShowsAll] = useState(false);
  const mapping = readMapping(first.columns);
  const fields = LOG_FIELD_NAMES.filter(
    (field) => showsAll || mapping[field] || ALWAYS_SHOWN.includes(field),
  );
  const options = first.available.map(({ name, example }) => ({
    value: name,
    label: example ? `${name} (${example})` : name,
  }));

  async function save(values: Values): Promise<void> {
    const fault = faultOfMapping(values.mapping);
    if (fault) throw new Error(fault);
    onSave(toSettings(values));
    onClose();
  }

  const defaults = {
    timeZone: first.timeZone ?? '',
    dateOrder: first.dateOrder ?? ('' as const),
    mapping: Object.fromEntries(LOG_FIELD_NAMES.map((field) => [field, mapping[field] ?? ''])),
  };
  return (
    <Form
      schema={schema}
      defaults={defaults}
      submit="Use these columns"
      onSubmit={save}
      onCancel={onClose}
    >
      <div className="grid grid-cols-1 items-end gap-3 sm:grid-cols-3">
        {fields.map((field) => (
          <SelectField
            key={field}
            name={`mapping.${field}`}
            label={LOG_FIELDS[field]}
            options={[{ value: '', label: 'None' }, ...options]}
          />
        ))}
        <ClockFields />
        {!showsAll && <Button onClick={() => setShowsAll(true)}>More fields</Button>}
      </div>
      <LivePreview upload={upload} />
    </Form>
  );
}

/** Starts from the source's mapping or a guess, and shows the events that it gives. */
export function MappingDialog(props: MappingProps): ReactNode {
  const { upload, onClose } = props;
  const { data, error } = useMappingPreview(upload, upload.settings);
  const problem = error ? errorMessage(error) : data?.available.length === 0 && data.problem;
  return (
    <Dialog
      wide
      title={`Columns of ${upload.file.name}`}
      description="Say what each column holds. The source remembers it for later files."
      onClose={onClose}
    >
      {problem && <Notice tone="danger">{problem}</Notice>}
      {!problem &&
        (data ? <MappingForm {...props} first={data} /> : <p className="text-muted">Reading…</p>)}
    </Dialog>
  );
}
