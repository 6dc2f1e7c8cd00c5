import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { dayIndex, dayName, type DaySpan, monthLabel, weekday } from './calendar.ts';

export const LABEL_WIDTH = 32;
export const CELL_STEP = 18;
const GAP = 3;
const TOP = 18;
const WEEKDAYS = ['Mon', '', 'Wed', '', 'Fri', '', 'Sun'];
const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -7,
  ArrowRight: 7,
};

/** Days are counted from 1970, as `dayIndex` gives them. */
interface HeatmapGridProps {
  width: number;
  mondays: number[];
  lastDay: number;
  fillOf: (day: number) => string;
  describe: (day: number) => string;
  selected?: Partial<DaySpan>;
  onSelect: (span: DaySpan) => void;
  legend: ReactNode;
}

function between(a: number, b: number): DaySpan {
  return { from: dayName(Math.min(a, b)), to: dayName(Math.max(a, b)) };
}

/** The cells of a heatmap. To the keyboard they are one slider, not hundreds of buttons. */
export function HeatmapGrid(props: HeatmapGridProps): ReactNode {
  const { width, mondays, lastDay, fillOf, describe, selected, onSelect, legend } = props;
  const [cursor, setCursor] = useState<number | null>(null);
  const [dragStart, setDragStart] = useState<number | null>(null);

  const [firstDay = lastDay] = mondays;
  const weekWidth = Math.max((width + GAP - LABEL_WIDTH) / mondays.length, CELL_STEP);
  const clamp = (day: number): number => Math.min(Math.max(day, firstDay), lastDay);
  const current = clamp(cursor ?? lastDay);
  const marked = dragStart === null ? selected : between(dragStart, current);

  function dayAt(event: PointerEvent): number | null {
    const box = event.currentTarget.getBoundingClientRect();
    const week = Math.floor((event.clientX - box.left - LABEL_WIDTH) / weekWidth);
    const row = Math.floor((event.clientY - box.top - TOP) / CELL_STEP);
    return week < 0 || row < 0 ? null : clamp(firstDay + week * 7 + Math.min(row, 6));
  }

  /** With Shift, the choice reaches from the start of the last one. */
  function choose(from: number, to: number, { shiftKey }: { shiftKey: boolean }): void {
    onSelect(between(shiftKey && selected?.from ? dayIndex(selected.from) : from, to));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (step) setCursor(clamp(current + step));
    else if (event.key === 'Enter' || event.key === ' ') choose(current, current, event);
    else return;
    event.preventDefault();
  }

  function onPointerUp(event: PointerEvent): void {
    const day = dayAt(event);
    if (dragStart !== null && day !== null) choose(dragStart, day, event);
    setDragStart(null);
  }

  function leave(): void {
    setCursor(null);
    setDragStart(null);
  }

  function drawDay(day: number): ReactNode {
    const name = dayName(day);
    const isOutside = name < (marked?.from ?? name) || name > (marked?.to ?? name);
    const isChosen = marked?.from && marked.to && !isOutside;
    const outline = isChosen ? 'var(--accent)' : undefined;
    return (
      <rect
        key={day}
        data-day={name}
        x={LABEL_WIDTH + Math.floor((day - firstDay) / 7) * weekWidth}
        y={TOP + weekday(day) * CELL_STEP}
        width={weekWidth - GAP}
        height={CELL_STEP - GAP}
        rx={3}
        fill={fillOf(day)}
        opacity={isOutside && day !== cursor ? 0.4 : 1}
        stroke={day === cursor ? 'var(--text)' : outline}
      />
    );
  }

  return (
    <>
      <div
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an input cannot be drawn on
        role="slider"
        tabIndex={0}
        aria-label="Day. Arrow keys move, Enter chooses, Shift and Enter extends."
        aria-valuemin={firstDay}
        aria-valuemax={lastDay}
        aria-valuenow={current}
        aria-valuetext={describe(current)}
        onKeyDown={onKeyDown}
        onFocus={() => setCursor(current)}
        onBlur={leave}
        onPointerLeave={leave}
        onPointerMove={(event) => setCursor(dayAt(event))}
        onPointerDown={(event) => setDragStart(dayAt(event))}
        onPointerUp={onPointerUp}
        className="cursor-pointer rounded-sm select-none"
      >
        <svg
          aria-hidden
          width="100%"
          height={TOP + 7 * CELL_STEP}
          className="overflow-visible fill-muted text-xs"
        >
          {WEEKDAYS.map((label, row) => (
            <text key={row} y={TOP + row * CELL_STEP + 12}>
              {label}
            </text>
          ))}
          {mondays.map((monday, week) => (
            <text key={monday} x={LABEL_WIDTH + week * weekWidth} y={11}>
              {monthLabel(monday)}
            </text>
          ))}
          {Array.from({ length: lastDay - firstDay + 1 }, (_, offset) =>
            drawDay(firstDay + offset),
          )}
        </svg>
      </div>
      <div className="mt-2 flex flex-wrap justify-between gap-x-4 gap-y-1 text-xs text-muted">
        <span>{cursor === null ? 'Choose days to filter the table' : describe(current)}</span>
        {legend}
      </div>
    </>
  );
}
