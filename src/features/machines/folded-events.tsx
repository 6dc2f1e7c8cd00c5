import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Input, Output } from '#contract/routes.ts';
import { subjectOf } from '#contract/terms/events.ts';
import { MINUTE_MS } from '#contract/time.ts';
import { api } from '#src/api/client.ts';
import { EventRow } from '#src/entity/machine/event-row.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { List } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { describeLength, rangeBetween } from './window.ts';

const ROUTE = 'GET /api/v1/machines/:address/timeline';
const AROUND_MS = 5 * MINUTE_MS;

type Fold = Output<typeof ROUTE>['results'][number];

const weekday = new Intl.DateTimeFormat('en', { weekday: 'long', timeZone: 'UTC' });

function Repeats({ fold }: { fold: Fold }): ReactNode {
  const { count, until, everySeconds } = fold.repeats;
  if (count === 1) return null;
  const unfolded = pages.machine(fold.machine, {
    ...rangeBetween(Date.parse(fold.time), Date.parse(until) + 1),
    query: subjectOf(fold) ?? undefined,
    way: fold.way,
    unfold: 'yes',
  });
  return (
    <Link
      to={unfolded}
      title="Show each of them"
      className={clsx(
        'flex items-center gap-1 text-xs leading-6 tabular-nums hover:underline',
        everySeconds ? 'font-medium text-warning' : 'text-accent',
      )}
    >
      <Repeat className="size-3 shrink-0" />
      {formatNumber(count)} times
      {until.slice(0, 16) !== fold.time.slice(0, 16) && ` until ${until.slice(11, 16)}`}
      {everySeconds && `, every ${describeLength(everySeconds)}`}
    </Link>
  );
}

function FoldRow({ fold }: { fold: Fold }): ReactNode {
  const time = Date.parse(fold.time);
  const around = rangeBetween(time - AROUND_MS, time + AROUND_MS);
  const clock = (
    <Link
      to={pages.machine(fold.machine, { ...around, order: 'asc' })}
      title="Show the five minutes before and after"
      className="inline-block hover:text-accent hover:underline"
    >
      {fold.time.slice(11, 19)}
    </Link>
  );
  return (
    <EventRow event={fold} verdict={fold.verdict} time={clock}>
      <Repeats fold={fold} />
    </EventRow>
  );
}

function Days({ folds }: { folds: Fold[] }): ReactNode {
  const days = new Set(folds.map(({ time }) => time.slice(0, 10)));
  return [...days].map((day) => (
    <div key={day}>
      <h2 className="border-b bg-surface-sunken px-4 py-1.5 font-medium tabular-nums">
        {day} <span className="font-normal text-muted">{weekday.format(Date.parse(day))}, UTC</span>
      </h2>
      <List>
        {folds
          .filter(({ time }) => time.startsWith(day))
          .map((fold, index) => (
            <FoldRow key={`${fold.time} ${index}`} fold={fold} />
          ))}
      </List>
    </div>
  ));
}

export function FoldedEvents(props: { input: Input<typeof ROUTE>; empty: ReactNode }): ReactNode {
  const { input, empty } = props;
  const query = useInfiniteQuery({
    queryKey: [ROUTE, input],
    queryFn: ({ pageParam: cursor, signal }) => api(ROUTE, { ...input, cursor }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: (data) => data.pages.flatMap(({ results }) => results),
    placeholderData: keepPreviousData,
  });

  return (
    <Loaded query={query}>
      {(folds) =>
        folds.length === 0 ? (
          empty
        ) : (
          <>
            <section
              aria-label="Events"
              aria-busy={query.isPlaceholderData}
              className="divide-y overflow-clip rounded-lg border aria-busy:opacity-60"
            >
              <Days folds={folds} />
            </section>
            {query.hasNextPage && (
              <Button
                className="self-center"
                onClick={() => void query.fetchNextPage({ cancelRefetch: false })}
              >
                {input.order === 'asc' ? 'Show later events' : 'Show earlier events'}
              </Button>
            )}
          </>
        )
      }
    </Loaded>
  );
}
