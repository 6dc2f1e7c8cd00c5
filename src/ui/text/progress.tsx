import { clsx } from 'clsx';
import { Progress as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

const TONES = { accent: 'bg-chart-1', warning: 'bg-warning', danger: 'bg-danger' };

interface ProgressProps {
  label: string;
  /** From 0 to 1, or null when the end is unknown. */
  value: number | null;
  tone?: keyof typeof TONES;
  className?: string;
}

export function Progress({ label, value, tone = 'accent', className }: ProgressProps): ReactNode {
  const percent = value === null ? null : Math.round(Math.min(Math.max(value, 0), 1) * 100);
  return (
    <Radix.Root
      aria-label={label}
      value={percent}
      className={clsx('h-1.5 overflow-hidden rounded-full bg-border', className)}
    >
      <Radix.Indicator
        className={clsx(
          'h-full transition-[width]',
          TONES[tone],
          value === null && 'animate-pulse',
        )}
        style={{ width: `${percent ?? 100}%` }}
      />
    </Radix.Root>
  );
}
