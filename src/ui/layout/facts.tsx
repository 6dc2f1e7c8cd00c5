import { clsx } from 'clsx';
import type { ReactNode } from 'react';

const LAYOUTS = {
  /** Side by side, each label above its value: under a page's title. */
  row: 'flex flex-wrap gap-x-8 gap-y-3 [&_dt]:text-xs [&_dd]:min-h-6 [&_dd]:pt-0.5',
  /** One beneath another, labels on the left: the fields of a record. */
  list: 'flex flex-col gap-2 *:grid *:items-baseline *:gap-x-4 sm:*:grid-cols-[10rem_minmax(0,1fr)]',
};

export function Facts(props: { layout?: keyof typeof LAYOUTS; children: ReactNode }): ReactNode {
  return <dl className={LAYOUTS[props.layout ?? 'list']}>{props.children}</dl>;
}

/** Stands for a value that is not known. */
export function Absent(): ReactNode {
  return <span className="text-muted">–</span>;
}

interface FactProps {
  label: string;
  mono?: boolean;
  children: ReactNode;
}

export function Fact({ label, mono, children }: FactProps): ReactNode {
  const absent = children === null || children === undefined || children === '';
  return (
    <div className="max-w-full min-w-0">
      <dt className="text-muted">{label}</dt>
      <dd className={clsx('wrap-anywhere', mono && 'font-mono')}>
        {absent ? <Absent /> : children}
      </dd>
    </div>
  );
}
