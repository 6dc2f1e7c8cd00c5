import { clsx } from 'clsx';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { type ControllerRenderProps, type FieldError, useController } from 'react-hook-form';
import { problemSentence } from '#contract/problems.ts';
import { Checkbox, Input, type Option, Select, Textarea } from '#src/ui/controls/inputs.tsx';
import { TagInput } from '#src/ui/controls/tag-editor.tsx';
import { capitalize } from '#src/ui/text/format.ts';

/** A message that begins with a value, such as `co.uk`, keeps it as it was typed. */
function asSentence(message: string): string {
  return /^\S+[.:/]\w/.test(message) ? message : capitalize(message);
}

interface FieldProps {
  name: string;
  label: string;
  hint?: ReactNode;
}

type Control = ControllerRenderProps & {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
};

interface CustomFieldProps extends FieldProps {
  /** The control draws its own label. */
  labelled?: boolean;
  children: (control: Control) => ReactNode;
}

/** The problem of a field that holds a list, such as tags, lies in one of its items. */
function describeError(name: string, error: FieldError): string {
  const items: (FieldError | undefined)[] = Array.isArray(error) ? error : [];
  const index = items.findIndex((item) => item?.message);
  const problem = items[index]?.message;
  if (problem) return problemSentence(`${name}.${index}`, problem);
  return error.message ?? 'Check this field';
}

/** A label, a control of your own, and its hint or what is wrong with it. */
export function Field({ name, label, hint, labelled, children }: CustomFieldProps): ReactNode {
  const id = useId();
  const { field, fieldState } = useController({ name });
  const { error, invalid } = fieldState;
  const note = `${id}-note`;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      {!labelled && (
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
      )}
      {children({ ...field, id, 'aria-invalid': invalid, 'aria-describedby': note })}
      <div id={note} className={clsx('text-xs empty:hidden', labelled && '-mt-1 pl-6')}>
        {error ? (
          <p role="alert" className="text-danger">
            {asSentence(describeError(name, error))}
          </p>
        ) : (
          hint && <p className="text-muted">{hint}</p>
        )}
      </div>
    </div>
  );
}

/** With `type="number"` the value is a number, or null while the field is empty. */
export function TextField(props: FieldProps & ComponentProps<'input'>): ReactNode {
  const { name, label, hint, ...input } = props;
  const read = ({ value }: HTMLInputElement): unknown => {
    if (input.type !== 'number') return value;
    return value === '' ? null : Number(value);
  };
  return (
    <Field name={name} label={label} hint={hint}>
      {(control) => (
        <Input
          {...input}
          {...control}
          value={control.value ?? ''}
          onChange={(event) => control.onChange(read(event.target))}
        />
      )}
    </Field>
  );
}

export function TextareaField(props: FieldProps & ComponentProps<'textarea'>): ReactNode {
  const { name, label, hint, ...textarea } = props;
  return (
    <Field name={name} label={label} hint={hint}>
      {(control) => <Textarea {...textarea} {...control} value={control.value ?? ''} />}
    </Field>
  );
}

export function SelectField(props: FieldProps & { options: readonly Option[] }): ReactNode {
  return <Field {...props}>{(control) => <Select {...control} options={props.options} />}</Field>;
}

export function CheckboxField(props: FieldProps): ReactNode {
  return (
    <Field {...props} labelled>
      {({ value, ...control }) => (
        <Checkbox {...control} label={props.label} checked={Boolean(value)} />
      )}
    </Field>
  );
}

/** The value is a list of strings. A tag that is typed but not yet added counts too. */
export function TagsField(props: FieldProps & { suggestions?: readonly string[] }): ReactNode {
  const [typed, setTyped] = useState<string[]>([]);
  return (
    <Field {...props}>
      {({ value = [], onChange }) => {
        const added = (value as string[]).filter((tag) => !typed.includes(tag));
        const set = (tags: string[], draft: string[]): void => {
          setTyped(draft.filter((tag) => !tags.includes(tag)));
          onChange([...new Set([...tags, ...draft])]);
        };
        return (
          <TagInput
            tags={added}
            suggestions={props.suggestions}
            onType={(draft) => set(added, draft)}
            onAdd={(more) => set([...added, ...more], [])}
            onRemove={(removed) =>
              set(
                added.filter((tag) => tag !== removed),
                typed,
              )
            }
          />
        );
      }}
    </Field>
  );
}
