import { type FormEvent, type ReactNode, useState } from 'react';
import { EVENT_LABELS, EVENT_WAYS } from '#contract/terms/events.ts';
import { readValue } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { describeRange, useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Input, Select, Switch } from '#src/ui/controls/inputs.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { ActivityChart } from './activity-chart.tsx';
import { EventTable } from './event-table.tsx';
import { FoldedEvents } from './folded-events.tsx';

const WAYS = [
  { value: '', label: 'All events' },
  ...EVENT_WAYS.map((way) => ({ value: way, label: EVENT_LABELS[way] })),
];
const ORDERS = [
  { value: 'desc', label: 'Newest first' },
  { value: 'asc', label: 'Oldest first' },
];

function ValueFilter({ query = '' }: { query?: string }): ReactNode {
  const [, change] = useUrlState();
  const [text, setText] = useState(query);

  function apply(event: FormEvent): void {
    event.preventDefault();
    change({ query: readValue(text)?.text ?? text.trim(), page: undefined });
  }
  return (
    <form onSubmit={apply} className="w-80 max-w-full">
      <Input
        type="search"
        aria-label="Only events with this value"
        placeholder="Domain, address, URL or hash, then Enter"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          if (!target.value) change({ query: undefined });
        }}
      />
    </form>
  );
}

export function TimelineTab({ address }: { address: string }): ReactNode {
  const [params, change] = useUrlState();
  const [range] = useTimeRange();
  const query = params.get('query') ?? undefined;
  const way = EVENT_WAYS.find((each) => each === params.get('way'));
  const order = params.get('order') === 'asc' ? 'asc' : 'desc';
  const isFolded = !params.has('unfold');
  const filters = { ...range, query, way };
  const activity = useRead(
    'GET /api/v1/machines/:address/activity',
    { address, ...filters },
    { keepPrevious: true },
  );

  const set = [query, way && EVENT_LABELS[way], (range.start ?? range.end) && describeRange(range)];
  const clear = (): void => change({ query: '', way: '', start: '', end: '', page: '' });
  const empty = set.some(Boolean) ? (
    <State
      kind="no-match"
      title="No events match"
      action={<Button onClick={clear}>Clear filters</Button>}
    >
      {set.filter(Boolean).join(' · ')}
    </State>
  ) : (
    <State title="No events are stored for this machine" />
  );
  const { daysWithoutEvents = 0 } = activity.data ?? {};

  return (
    <>
      <Loaded query={activity} skeleton={<Skeleton className="h-52" />}>
        {(data) => <ActivityChart activity={data} />}
      </Loaded>
      {daysWithoutEvents > 0 && (
        <Notice tone="warning">
          No events are stored for {countOf(daysWithoutEvents, 'day')} on which this machine was
          active. The Contacts tab has those days in outline. Import their logs again to fill the
          timeline in.
        </Notice>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <ValueFilter key={query} query={query} />
        <div className="w-36">
          <Select
            aria-label="Kind of event"
            options={WAYS}
            value={way ?? ''}
            onChange={({ target }) => change({ way: target.value, page: undefined })}
          />
        </div>
        {isFolded && (
          <div className="w-36">
            <Select
              aria-label="Order"
              options={ORDERS}
              value={order}
              onChange={({ target }) => change({ order: target.value })}
            />
          </div>
        )}
        <span className="ml-auto">
          <Switch
            label="Fold repeats"
            checked={isFolded}
            onChange={() => change({ unfold: isFolded ? 'yes' : undefined, page: undefined })}
          />
        </span>
      </div>
      {isFolded ? (
        <FoldedEvents input={{ address, order, ...filters }} empty={empty} />
      ) : (
        <EventTable input={{ machine: address, ...filters }} empty={empty} />
      )}
    </>
  );
}
