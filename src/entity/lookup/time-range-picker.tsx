import { CalendarDays } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { DAY_MS, toDay } from '#contract/time.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Popover } from '#src/ui/overlays/popover.tsx';
import { describeRange, type TimeRange, useTimeRange } from './time-range.ts';

const PRESET_DAYS = [7, 30, 90, 365];

const lastDays = (days: number): TimeRange => ({ start: toDay(Date.now() - (days - 1) * DAY_MS) });

interface RangeFormProps {
  range: TimeRange;
  unset: string;
  onChoose: (range: TimeRange) => void;
}

function RangeForm({ range, unset, onChoose }: RangeFormProps): ReactNode {
  const id = useId();
  const [start, setStart] = useState(range.start?.slice(0, 10) ?? '');
  const [end, setEnd] = useState(range.end?.slice(0, 10) ?? '');

  function apply(event: FormEvent): void {
    event.preventDefault();
    onChoose({ start, end });
  }

  return (
    <form onSubmit={apply} className="flex flex-col gap-3">
      <div className="-m-1.5 grid grid-cols-2 *:justify-start *:px-1.5">
        <Button variant="ghost" onClick={() => onChoose({})}>
          {unset}
        </Button>
        {PRESET_DAYS.filter((days) => unset !== `Last ${days} days`).map((days) => (
          <Button key={days} variant="ghost" onClick={() => onChoose(lastDays(days))}>
            Last {days} days
          </Button>
        ))}
      </div>
      <div className="grid grid-cols-[auto_1fr] items-center gap-2 border-t pt-3">
        <label htmlFor={`${id}-start`}>From (UTC)</label>
        <Input
          id={`${id}-start`}
          type="date"
          value={start}
          max={end || '9999-12-31'}
          onChange={(event) => setStart(event.target.value)}
        />
        <label htmlFor={`${id}-end`}>To (UTC)</label>
        <Input
          id={`${id}-end`}
          type="date"
          value={end}
          min={start}
          max="9999-12-31"
          onChange={(event) => setEnd(event.target.value)}
        />
      </div>
      <Button type="submit" variant="primary">
        Apply
      </Button>
    </form>
  );
}

/** Goes among a page's actions. `unset` names the period of a page that is never about all time. */
export function TimeRangePicker({ unset = describeRange({}) }: { unset?: string }): ReactNode {
  const [range, setRange] = useTimeRange();
  const label = range.start || range.end ? describeRange(range) : unset;
  const trigger = (
    <Button icon={CalendarDays} aria-label={`Time range: ${label}`}>
      <span className="max-w-64 truncate">{label}</span>
    </Button>
  );
  return (
    <Popover label="Time range" align="end" trigger={trigger}>
      {(close) => (
        <RangeForm
          range={range}
          unset={unset}
          onChoose={(chosen) => {
            setRange(chosen);
            close();
          }}
        />
      )}
    </Popover>
  );
}
