import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { DAY_MS, toDay, toPlainTime } from '#contract/time.ts';
import { Tooltip } from '#src/ui/overlays/tooltip.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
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
  /** Gets whole UTC days, or times if the whole chart is shorter than a day. */
  onSelect: (period: { start: string; end: string }) => void;
}

const LONGEST_LABEL = 32;
const SUBGRID = 'col-span-2 grid grid-cols-subgrid';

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
  const isBrief = end - start < DAY_MS;
  const tick = (time: number): string =>
    isBrief ? `${toPlainTime(time).slice(11, 16)} UTC` : toDay(time);
  const bound = isBrief ? toPlainTime : toDay;
  const table = {
    headers: [subject, 'First seen (UTC)', 'Last seen (UTC)'],
    rows: spans.map((span) => [span.label, toPlainTime(span.first), toPlainTime(span.last)]),
  };

  return (
    <ChartFrame title={title} description={description} table={table}>
      <div className="grid h-full grid-cols-[0_minmax(0,1fr)] grid-rows-[1fr_auto] sm:grid-cols-[fit-content(45%)_minmax(0,1fr)] sm:gap-x-4 gap-y-2">
        <div
          aria-hidden
          className="max-sm:invisible col-start-2 row-start-1 grid grid-cols-4 divide-x border-x *:border-dashed"
        >
          <span />
          <span />
          <span />
          <span />
        </div>
        <ul className={clsx(SUBGRID, 'col-start-1! row-start-1 auto-rows-[minmax(1.5rem,1fr)]')}>
          {spans.map((span, index) => (
            <li key={index} className={SUBGRID}>
              <Tooltip content={`${toPlainTime(span.first)} to ${toPlainTime(span.last)} UTC`}>
                <button
                  type="button"
                  onClick={() => onSelect({ start: bound(span.first), end: bound(span.last) })}
                  className={clsx(SUBGRID, 'items-center rounded-sm text-left hover:bg-text/4')}
                >
                  <span className="truncate font-mono text-xs max-sm:col-span-2 max-sm:py-1">
                    <span className="sr-only">Show the period of </span>
                    {shorten(revealHidden(span.label), LONGEST_LABEL)}
                  </span>
                  <span className="relative col-start-2 h-2.5">
                    <span
                      className={clsx(
                        'absolute h-full min-w-2.5 rounded-sm',
                        span.muted ? 'bg-chart-6' : 'bg-chart-1',
                      )}
                      style={{
                        left: `min(${share(span.first - start)}, 100% - 0.625rem)`,
                        width: share(span.last - span.first),
                      }}
                    />
                  </span>
                </button>
              </Tooltip>
            </li>
          ))}
        </ul>
        <div className="col-start-2 flex justify-between text-xs whitespace-nowrap text-muted">
          <span>
            {isBrief && `${toDay(start)} `}
            {tick(start)}
          </span>
          {!isBrief && <span className="max-sm:hidden">{tick((start + end) / 2)}</span>}
          {end > start && <span>{tick(end)}</span>}
        </div>
      </div>
    </ChartFrame>
  );
}
