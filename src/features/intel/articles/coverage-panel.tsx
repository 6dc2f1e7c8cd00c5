import { clsx } from 'clsx';
import { CircleSlash, LoaderCircle, Radar, SearchCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Coverage } from '#contract/routes/intel/intel-fields.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { useRefreshAfter } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { type Loadable, Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { Machines } from '../marks.tsx';
import { describeSensors } from '../matches/sensors.tsx';

const MACHINES_SHOWN = 6;

function countUnchecked({ unchecked }: Coverage): number {
  return unchecked.reduce((sum, { count }) => sum + count, 0);
}

function headlineOf(coverage: Coverage) {
  const { seen, total, sensors, pending } = coverage;
  if (pending) {
    return {
      Icon: LoaderCircle,
      look: 'text-muted *:animate-spin',
      text: 'Checking your sensors’ history…',
    };
  }
  if (sensors.length === 0 || countUnchecked(coverage) === total) {
    return { Icon: CircleSlash, look: 'text-warning', text: 'Not checked against your network' };
  }
  const text = `${formatNumber(seen)} of ${formatNumber(total)} seen here`;
  return seen > 0
    ? { Icon: Radar, look: 'text-danger', text }
    : { Icon: SearchCheck, look: 'text-muted', text };
}

function describeChecks(coverage: Coverage): string {
  const { sensors, unchecked, revoked } = coverage;
  if (sensors.length === 0) {
    return 'There are no sensor logs yet. Zeek or Suricata logs would show which machines contacted these.';
  }
  const types = unchecked.map(
    ({ type, count }) => `${INDICATOR_LABELS[type]} (${formatNumber(count)})`,
  );
  return [
    `Checked against ${describeSensors(sensors)}.`,
    unchecked.length > 0 &&
      `${formatNumber(countUnchecked(coverage))} could not be checked: ${types.join(', ')}.`,
    revoked > 0 && `${countOf(revoked, 'revoked indicator')} left out.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function CoverageSummary({
  coverage,
  action,
}: {
  coverage: Coverage;
  action?: ReactNode;
}): ReactNode {
  const { Icon, look, text } = headlineOf(coverage);
  const { seen, namedMachines, firstSeen, lastSeen, sensors, total } = coverage;
  if (total === 0) return null;
  return (
    <section
      aria-label="Seen here"
      className="flex flex-wrap items-start gap-3 rounded-lg border p-4"
    >
      <span
        className={clsx(
          'grid size-9 place-items-center rounded-lg bg-current/10 max-sm:hidden',
          look,
        )}
      >
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-3">
        <div>
          <h2 aria-live="polite" className="text-lg font-semibold">
            {text}
          </h2>
          <p className="text-muted">{describeChecks(coverage)}</p>
          {sensors.length > 0 && coverage.notes.length > 0 && (
            <ul className="mt-1 list-disc pl-4 text-xs text-muted">
              {coverage.notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          )}
        </div>
        {seen > 0 && (
          <Facts layout="row">
            <Fact label="First seen">
              <Time value={firstSeen} />
            </Fact>
            <Fact label="Last seen">
              <Time value={lastSeen} age />
            </Fact>
            <Fact label="Machines">
              <div className="-mt-0.5">
                <Machines
                  machines={namedMachines}
                  count={coverage.machineCount}
                  limit={MACHINES_SHOWN}
                />
              </div>
            </Fact>
          </Facts>
        )}
      </div>
      {sensors.length === 0 && <ImportButton>Import a log</ImportButton>}
      {seen > 0 && action}
    </section>
  );
}

/** "3 of 140 seen here", and what that answer rests on. `action` is offered if any were seen. */
export function CoveragePanel(props: { query: Loadable<Coverage>; action?: ReactNode }): ReactNode {
  useRefreshAfter(props.query.data?.pending ?? false);
  return (
    <Loaded query={props.query} skeleton={<Skeleton className="h-20" />}>
      {(coverage) => <CoverageSummary coverage={coverage} action={props.action} />}
    </Loaded>
  );
}
