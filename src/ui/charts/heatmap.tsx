import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { IconButton } from '#src/ui/button.tsx';
import { capitalize, countOf, type Noun, plural } from '#src/ui/format.ts';
import { useWidth } from '#src/ui/use-width.ts';
import {
  dayIndex,
  dayName,
  type DaySpan,
  intensity,
  monthLabel,
  weekday,
  weeksUpTo,
} from './calendar.ts';
import { ChartFrame } from './chart-frame.tsx';

const STEP = 18;
const CELL = 15;
const LEFT = 30;
const TOP = 18;
const WEEKDAYS = ['Mon', '', 'Wed', '', 'Fri', '', 'Sun'];
const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -7,
  ArrowRight: 7,
};
const SPAN_LOOK = { fill: 'var(--accent-soft)', stroke: 'var(--chart-1)', strokeDasharray: '2 2' };

const shade = (level: number): string =>
  `color-mix(in oklab, var(--chart-1) ${28 + level * 18}%, var(--surface))`;

interface HeatmapProps {
  title: string;
  /** What is counted on each day. */
  noun: Noun;
  days: readonly { day: string; count: number }[];
  /** Periods of which only the first and last day are known. They are outlined, not filled. */
  spans?: readonly DaySpan[];
  selected?: Partial<DaySpan>;
  onSelect: (span: DaySpan) => void;
}

function Legend({ hasSpans }: { hasSpans: boolean }): ReactNode {
  return (
    <span className="flex items-center gap-1">
      {hasSpans && (
        <span className="mr-2 flex items-center gap-1">
          <span className="size-2.5 rounded-xs border border-dashed border-chart-1 bg-accent-soft" />
          Reported span
        </span>
      )}
      Fewer
      {[1, 2, 3, 4].map((level) => (
        <span key={level} className="size-2.5 rounded-xs" style={{ background: shade(level) }} />
      ))}
      More
    </span>
  );
}

/** One cell a UTC day. It opens on the latest days with data; a click or a drag chooses days. */
export function Heatmap({
  title,
  noun,
  days,
  spans = [],
  selected,
  onSelect,
}: HeatmapProps): ReactNode {
  const [frame, width] = useWidth();
  const [pagesBack, setPagesBack] = useState(0);
  const [cursor, setCursor] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);

  const counts = new Map(days.map(({ day, count }) => [dayIndex(day), count]));
  const known = [
    ...counts.keys(),
    ...spans.flatMap(({ from, to }) => [dayIndex(from), dayIndex(to)]),
  ];
  if (known.length === 0) return null;
  const [firstDay, lastDay] = [Math.min(...known), Math.max(...known)];
  const highest = Math.max(...counts.values());

  const weekCount = Math.max(Math.floor((width - LEFT) / STEP), 1);
  const weeks = weeksUpTo(lastDay - pagesBack * weekCount * 7, weekCount);
  const firstShown = weeks[0] ?? lastDay;
  const lastShown = firstShown + weekCount * 7 - 1;
  const clamp = (day: number): number => Math.min(Math.max(day, firstShown), lastShown);
  const between = (a: number, b: number): DaySpan => ({
    from: dayName(Math.min(a, b)),
    to: dayName(Math.max(a, b)),
  });
  const marked = anchor !== null && cursor !== null ? between(anchor, cursor) : selected;

  function isInSpan(day: number): boolean {
    const name = dayName(day);
    return spans.some(({ from, to }) => from <= name && name <= to);
  }

  function describe(day: number): string {
    const count = counts.get(day);
    if (count) return `${dayName(day)}: ${countOf(count, noun)}`;
    return `${dayName(day)}: ${isInSpan(day) ? 'inside a reported span' : 'not seen'}`;
  }

  function drawDay(day: number): ReactNode {
    const [name, count] = [dayName(day), counts.get(day)];
    const plain = { fill: count ? shade(intensity(count, highest)) : 'var(--surface-hover)' };
    const outside = name < (marked?.from ?? name) || name > (marked?.to ?? name);
    const chosen = marked?.from && marked.to && !outside;
    return (
      <rect
        key={day}
        data-day={name}
        x={LEFT + Math.floor((day - firstShown) / 7) * STEP}
        y={TOP + weekday(day) * STEP}
        width={CELL}
        height={CELL}
        rx={3}
        opacity={outside ? 0.35 : 1}
        {...(!count && isInSpan(day) ? SPAN_LOOK : plain)}
        {...(chosen && !count && { stroke: 'var(--border-strong)' })}
        {...(day === cursor && {
          stroke: 'var(--text)',
          strokeWidth: 1.5,
          strokeDasharray: 'none',
        })}
      />
    );
  }

  function dayAt(event: PointerEvent): number | null {
    const box = event.currentTarget.getBoundingClientRect();
    const week = Math.floor((event.clientX - box.left - LEFT) / STEP);
    const row = Math.floor((event.clientY - box.top - TOP) / STEP);
    return week < 0 || row < 0 ? null : clamp(firstShown + week * 7 + Math.min(row, 6));
  }

  /** With Shift, the choice reaches from the start of the last one. */
  function choose(from: number, to: number, extend: boolean): void {
    onSelect(between(extend && selected?.from ? dayIndex(selected.from) : from, to));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const day = cursor ?? clamp(lastDay);
    const step = KEY_STEPS[event.key];
    if (step) setCursor(clamp(day + step));
    else if (event.key === 'Enter' || event.key === ' ') choose(day, day, event.shiftKey);
    else return;
    event.preventDefault();
  }

  function leave(): void {
    setCursor(null);
    setAnchor(null);
  }

  const paging = (firstDay < firstShown || pagesBack > 0) && (
    <>
      <IconButton
        size="small"
        icon={ChevronLeft}
        label="Earlier"
        disabled={firstDay >= firstShown}
        onClick={() => setPagesBack(pagesBack + 1)}
      />
      <IconButton
        size="small"
        icon={ChevronRight}
        label="Later"
        disabled={pagesBack === 0}
        onClick={() => setPagesBack(pagesBack - 1)}
      />
    </>
  );
  const table = {
    headers: ['Day (UTC)', capitalize(plural(noun))],
    rows: [
      ...days.map(({ day, count }) => [day, count]).toReversed(),
      ...spans.map(({ from, to }) => [`${from} to ${to}`, 'Reported span']),
    ],
  };

  return (
    <ChartFrame
      title={title}
      description={`${dayName(firstShown)} to ${dayName(lastShown)}`}
      actions={paging}
      table={table}
    >
      <div
        ref={frame}
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- one stop for hundreds of days
        role="slider"
        tabIndex={0}
        aria-label="Day. Arrow keys move, Enter chooses, Shift and Enter extends."
        aria-valuemin={firstShown}
        aria-valuemax={lastShown}
        aria-valuenow={cursor ?? clamp(lastDay)}
        aria-valuetext={describe(cursor ?? clamp(lastDay))}
        onKeyDown={onKeyDown}
        onFocus={() => setCursor(cursor ?? clamp(lastDay))}
        onBlur={leave}
        onPointerLeave={leave}
        onPointerMove={(event) => setCursor(dayAt(event))}
        onPointerDown={(event) => setAnchor(dayAt(event))}
        onPointerUp={(event) => {
          const day = dayAt(event);
          if (anchor !== null && day !== null) choose(anchor, day, event.shiftKey);
          setAnchor(null);
        }}
        className="cursor-pointer rounded-sm select-none"
      >
        <svg aria-hidden width="100%" height={TOP + 7 * STEP} className="fill-muted text-xs">
          {WEEKDAYS.map((label, row) => (
            <text key={row} y={TOP + row * STEP + 12}>
              {label}
            </text>
          ))}
          {weeks.slice(0, -1).map((monday, week) => (
            <text key={monday} x={LEFT + week * STEP} y={11}>
              {monthLabel(monday)}
            </text>
          ))}
          {Array.from({ length: weekCount * 7 }, (_, offset) => drawDay(firstShown + offset))}
        </svg>
      </div>
      <div className="mt-2 flex flex-wrap justify-between gap-x-4 gap-y-1 text-xs text-muted">
        <span className="tabular-nums">
          {cursor === null ? 'Choose days to filter the table' : describe(cursor)}
        </span>
        <Legend hasSpans={spans.length > 0} />
      </div>
    </ChartFrame>
  );
}
