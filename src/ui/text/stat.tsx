import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Skeleton } from '#src/ui/layout/states.tsx';
import { formatNumber } from './format.ts';

/** A strip of headline numbers, divided by hairlines. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(8.5rem,1fr))] overflow-hidden rounded-lg border">
      {children}
    </div>
  );
}

interface StatProps {
  label: ReactNode;
  /** Undefined while it loads. */
  value: number | string | undefined;
  hint?: ReactNode;
  /** The rows that it counts. */
  to?: string;
}

export function Stat({ label, value, hint, to }: StatProps): ReactNode {
  const box = '-mr-px -mb-px flex flex-col gap-1 border-r border-b px-4 py-3 -outline-offset-2';
  const content = (
    <>
      <span className="text-muted">{label}</span>
      <span className="text-xl font-semibold tracking-tight tabular-nums">
        {value === undefined && <Skeleton className="h-8 w-16" />}
        {typeof value === 'number' ? formatNumber(value) : value}
      </span>
      {hint && <span className="text-xs text-muted">{hint}</span>}
    </>
  );
  if (!to) return <div className={box}>{content}</div>;
  return (
    <Link to={to} className={clsx(box, 'hover:bg-surface-sunken')}>
      {content}
    </Link>
  );
}
