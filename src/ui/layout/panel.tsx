import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A heading over a table, a form or text, with no box around it. */
export function Section(props: SectionProps): ReactNode {
  const { title, description, actions, className, children } = props;
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx('flex min-w-0 flex-col gap-3', className)}>
      <div className="flex flex-wrap items-end justify-between gap-2">
        <div className="min-w-0">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {description && <div className="mt-0.5 max-w-3xl text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface PanelProps extends SectionProps {
  /** The content reaches the edges, as a `List` does. */
  flush?: boolean;
}

/** A titled box. Never put one inside another, or a data table inside one. */
export function Panel(props: PanelProps): ReactNode {
  const { title, description, actions, flush, className, children } = props;
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className={clsx('flex min-w-0 break-inside-avoid flex-col rounded-lg border', className)}
    >
      <div className="flex min-h-11 items-center justify-between gap-3 px-4 py-2">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {description && <div className="text-xs text-muted">{description}</div>}
        </div>
        {actions && <div className="-mr-1.5 flex shrink-0 items-center gap-1">{actions}</div>}
      </div>
      <div className={clsx('min-w-0 flex-1', flush ? 'border-t' : 'px-4 pb-4')}>{children}</div>
    </section>
  );
}

/** A few rows inside a flush panel. */
export function List({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y">{children}</ul>;
}

/** `aside` goes to the right, muted. */
export function ListItem(props: { aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="flex min-h-9 flex-wrap items-center justify-between gap-x-4 px-4 py-1.5">
      <div className="flex min-w-0 items-center gap-2">{props.children}</div>
      {props.aside && (
        <div className="flex min-w-0 items-center gap-2 text-muted">{props.aside}</div>
      )}
    </li>
  );
}
