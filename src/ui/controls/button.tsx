import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link, type LinkProps } from 'react-router';
import { Tooltip } from '#src/ui/overlays/tooltip.tsx';

const VARIANTS = {
  primary: 'bg-accent-solid text-on-solid hover:brightness-95',
  secondary: 'border border-border-strong bg-surface-raised hover:bg-surface-hover',
  ghost: 'text-muted hover:bg-surface-hover hover:text-text aria-expanded:bg-surface-hover',
  danger: 'bg-danger-solid text-on-solid hover:brightness-95',
};
const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium ' +
  'whitespace-nowrap select-none disabled:opacity-45 aria-disabled:cursor-not-allowed ' +
  'aria-disabled:opacity-55 print:hidden';

interface Look {
  variant?: keyof typeof VARIANTS;
  /** `small` is 24 px, for inside a table row. */
  size?: 'normal' | 'small';
  icon?: LucideIcon;
}

function classesOf({ variant = 'secondary', size }: Look, square = false): string {
  const small = square ? 'size-6' : 'h-6 px-2 text-xs [&>svg]:size-3.5';
  const normal = square
    ? 'size-8'
    : 'h-8 px-3 text-sm max-sm:[&>svg:first-child:not(.animate-spin)]:hidden';
  return clsx(BASE, VARIANTS[variant], size === 'small' ? small : normal);
}

interface ButtonProps extends Look, ComponentProps<'button'> {
  busy?: boolean;
  /** Disables the button, and says why on hover and focus. */
  disabledReason?: string | false;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, busy, disabledReason, className, children, ...rest } = props;
  // Not `disabled`, which would drop focus and silence the tooltip.
  const blocked = Boolean(busy || disabledReason);
  return (
    <Tooltip content={disabledReason}>
      <button
        type="button"
        {...rest}
        aria-disabled={blocked || undefined}
        onClick={blocked ? (event) => event.preventDefault() : rest.onClick}
        className={clsx(classesOf({ variant, size }), className)}
      >
        {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
        {children}
      </button>
    </Tooltip>
  );
}

export function ButtonLink(props: Look & LinkProps): ReactNode {
  const { variant, size, icon: Icon, className, children, ...rest } = props;
  return (
    <Link {...rest} className={clsx(classesOf({ variant, size }), className)}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

interface IconButtonProps extends Look, Omit<ComponentProps<'button'>, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton(props: IconButtonProps): ReactNode {
  const { variant = 'ghost', size, icon: Icon, label, className, ...rest } = props;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      className={clsx(classesOf({ variant, size }, true), className)}
    >
      <Icon />
    </button>
  );
}
