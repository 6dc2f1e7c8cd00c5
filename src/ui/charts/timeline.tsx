import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { DAY_MS, toDay, toPlainTime } from '#contract/time.ts';
import { revealHidden } from '#src/ui/format.ts';
import { Tooltip } from '#src/ui/tooltip.tsx';
import { ChartFrame } from './chart-frame.tsx';

export interface TimelineSpan {
  label: string;
  /** Epoch milliseconds. */
  first: number;
  last: number;
  /** Drawn in grey, as something of less interest. */
  muted?: boolean;
}

interface TimelineProps {
  title: string;
  description?: ReactNode;
  /** The heading of the labels, in the table. */
  subject: string;
  spans: readonly TimelineSpan[];
  onSelect: (span: TimelineSpan) => void;
}

const COLUMNS = 'grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] items-center gap-3';

/** A bar for each thing, from first to last seen, over just the period that has data. */
export function Timeline({
  title,
  description,
  subject,
  spans,
  onSelect,
}: TimelineProps): ReactNode {
  if (spans.length === 0) return null;
  const start = Math.min(...spans.map((span) => span.first));
  const end = Math.max(...spans.map((span) => span.last));
  const share = (length: number): string => `${end > start ? (100 * length) / (end - start) : 0}%`;
  const tick = (time: number): string =>
    end - start < DAY_MS ? `${toPlainTime(time).slice(11, 16)} UTC` : toDay(time);
  const table = {
    headers: [subject, 'First seen (UTC)', 'Last seen (UTC)'],
    rows: spans.map((span) => [span.label, toPlainTime(span.first), toPlainTime(span.last)]),
  };

  return (
    <ChartFrame title={title} description={description} table={table}>
      <div className="flex h-full flex-col justify-between gap-2">
        <ul>
          {spans.map((span, index) => (
            <li key={index}>
              <Tooltip content={`${toPlainTime(span.first)} to ${toPlainTime(span.last)} UTC`}>
                <button
                  type="button"
                  aria-label={`Show the period of ${span.label}`}
                  onClick={() => onSelect(span)}
                  className={clsx(
                    COLUMNS,
                    'h-6 w-full rounded-sm text-left hover:bg-surface-sunken',
                  )}
                >
                  <span className="truncate font-mono text-xs">{revealHidden(span.label)}</span>
                  <span className="relative h-2 rounded-full bg-surface-hover">
                    <span
                      className={clsx(
                        'absolute h-2 min-w-2 rounded-full',
                        span.muted ? 'bg-chart-6' : 'bg-chart-1',
                      )}
                      style={{
                        left: `min(${share(span.first - start)}, 100% - 0.5rem)`,
                        width: share(span.last - span.first),
                      }}
                    />
                  </span>
                </button>
              </Tooltip>
            </li>
          ))}
        </ul>
        <div className={clsx(COLUMNS, 'text-xs whitespace-nowrap text-muted tabular-nums')}>
          <div className="col-start-2 flex justify-between">
            <span>{tick(start)}</span>
            <span>{tick(end)}</span>
          </div>
        </div>
      </div>
    </ChartFrame>
  );
}
