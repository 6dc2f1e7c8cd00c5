import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '#src/ui/controls/button.tsx';
import { capitalize, countOf, type Noun, plural } from '#src/ui/text/format.ts';
import { useWidth } from '#src/ui/use-width.ts';
import { dayIndex, dayName, type DaySpan, intensity, weeksUpTo } from './calendar.ts';
import { ChartFrame } from './chart-frame.tsx';
import { CELL_STEP, HeatmapGrid, LABEL_WIDTH } from './heatmap-grid.tsx';

const SPAN_FILL = 'var(--chart-span)';

const shade = (level: number): string =>
  `color-mix(in oklab, var(--chart-1) ${40 + level * 15}%, var(--surface))`;

function Swatch({ fill }: { fill: string }): ReactNode {
  return <span className="size-2.5 rounded-xs" style={{ background: fill }} />;
}

function Legend({ hasSpans }: { hasSpans: boolean }): ReactNode {
  return (
    <span className="flex items-center gap-1">
      {hasSpans && (
        <span
          className="mr-2 flex items-center gap-1"
          title="A source gave only a first and a last day"
        >
          <Swatch fill={SPAN_FILL} />
          Reported span
        </span>
      )}
      Fewer
      {[1, 2, 3, 4].map((level) => (
        <Swatch key={level} fill={shade(level)} />
      ))}
      More
    </span>
  );
}

interface HeatmapProps {
  title: string;
  /** What is counted on each day. */
  noun: Noun;
  days: readonly { day: string; count: number }[];
  /** Periods of which only the first and last day are known. They are only tinted. */
  spans?: readonly DaySpan[];
  selected?: Partial<DaySpan>;
  onSelect: (span: DaySpan) => void;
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

  const counts = new Map(days.map(({ day, count }) => [dayIndex(day), count]));
  const known = [...counts.keys(), ...spans.flatMap(({ from, to }) => [from, to].map(dayIndex))];
  if (known.length === 0) return null;
  const [earliest, latest] = [Math.min(...known), Math.max(...known)];
  const highest = Math.max(...counts.values());

  const weekCount = Math.max(Math.floor((width - LABEL_WIDTH) / CELL_STEP), 1);
  const mondays = weeksUpTo(latest - pagesBack * weekCount * 7, weekCount);
  const [firstShown = latest] = mondays;
  const lastShown = Math.min(firstShown + weekCount * 7 - 1, latest);

  function isInSpan(day: number): boolean {
    const name = dayName(day);
    return spans.some(({ from, to }) => from <= name && name <= to);
  }

  function fillOf(day: number): string {
    const count = counts.get(day);
    if (count) return shade(intensity(count, highest));
    return isInSpan(day) ? SPAN_FILL : 'var(--surface-hover)';
  }

  function describe(day: number): string {
    const count = counts.get(day);
    if (count) return `${dayName(day)}: ${countOf(count, noun)}`;
    return `${dayName(day)}: ${isInSpan(day) ? 'inside a reported span' : 'not seen'}`;
  }

  const paging = (earliest < firstShown || pagesBack > 0) && (
    <>
      <IconButton
        size="small"
        icon={ChevronLeft}
        label="Earlier"
        disabled={earliest >= firstShown}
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
      <div ref={frame}>
        <HeatmapGrid
          width={width}
          mondays={mondays}
          lastDay={lastShown}
          fillOf={fillOf}
          describe={describe}
          selected={selected}
          onSelect={onSelect}
          legend={<Legend hasSpans={spans.length > 0} />}
        />
      </div>
    </ChartFrame>
  );
}
