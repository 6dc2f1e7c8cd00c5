import { clsx } from 'clsx';
import { Check, ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface Option {
  value: string;
  label: string;
}

/** Options whose labels are their values, such as tags. */
export function plainOptions(values: readonly string[]): Option[] {
  return values.map((value) => ({ value, label: value }));
}

const CONTROL =
  'w-full min-w-0 rounded-md border border-control bg-surface px-2.5 text-sm ' +
  '-outline-offset-1 placeholder:text-muted disabled:opacity-55 ' +
  'aria-invalid:border-danger';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input {...props} className={clsx(CONTROL, 'h-8', className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return <textarea rows={4} {...props} className={clsx(CONTROL, 'block py-1.5', className)} />;
}

interface SelectProps extends ComponentProps<'select'> {
  options: readonly Option[];
}

export function Select({ options, className, ...props }: SelectProps): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <select {...props} className={clsx(CONTROL, 'h-8 appearance-none truncate pr-7')}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" />
    </span>
  );
}

interface ToggleProps extends Omit<ComponentProps<'input'>, 'type' | 'className'> {
  label: string;
  /** Keeps the label for screen readers only, as in a table row. */
  hideLabel?: boolean;
}

const TOGGLE_LABEL =
  'relative inline-flex min-h-6 min-w-6 cursor-pointer items-center gap-2 align-middle has-disabled:cursor-not-allowed has-disabled:opacity-55';

export function Checkbox({ label, hideLabel, ...props }: ToggleProps): ReactNode {
  return (
    <label className={clsx(TOGGLE_LABEL, hideLabel && 'justify-center')}>
      <span className="grid shrink-0 place-items-center *:col-start-1 *:row-start-1">
        <input
          type="checkbox"
          {...props}
          className="peer size-4 cursor-[inherit] appearance-none rounded border border-control bg-surface checked:border-accent-solid checked:bg-accent-solid"
        />
        <Check className="pointer-events-none invisible size-3 stroke-3 text-on-solid peer-checked:visible" />
      </span>
      <span className={clsx(hideLabel && 'sr-only')}>{label}</span>
    </label>
  );
}

/** For a setting that takes effect at once. In a form, use a checkbox. */
export function Switch({ label, hideLabel, ...props }: ToggleProps): ReactNode {
  return (
    <label className={TOGGLE_LABEL}>
      <input
        type="checkbox"
        role="switch"
        aria-checked={props.checked}
        {...props}
        className="peer h-4 w-7 shrink-0 cursor-[inherit] appearance-none rounded-full bg-control transition-colors checked:bg-accent-solid"
      />
      <span className="pointer-events-none absolute left-0.5 size-3 rounded-full bg-on-solid transition-transform peer-checked:translate-x-3" />
      <span className={clsx(hideLabel && 'sr-only')}>{label}</span>
    </label>
  );
}
