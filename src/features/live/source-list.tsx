import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { LiveSourceRecord } from '#contract/routes/data/live.ts';
import { HealthBadge } from '#src/entity/live/health-badge.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { SourceActions, SourceSwitch } from './source-controls.tsx';

function Times({ source }: { source: LiveSourceRecord }): ReactNode {
  const { lastSuccessAt, lastResult, nextRunAt, waiting, enabled, health } = source;
  return (
    <div className="min-w-0 text-xs wrap-anywhere text-muted max-lg:col-start-2 max-lg:col-end-4 max-lg:empty:hidden">
      {lastSuccessAt && (
        <p>
          Last success <Time value={lastSuccessAt} age="only" />
          {lastResult && ` · ${lastResult}`}
        </p>
      )}
      {nextRunAt && health !== 'running' && (
        <p>
          Next run <Time value={nextRunAt} age="only" />
        </p>
      )}
      {enabled && waiting > 0 && <p>{formatNumber(waiting)} in its queue</p>}
    </div>
  );
}

function SourceRow({ source }: { source: LiveSourceRecord }): ReactNode {
  const { label, kind, custom, key, terms, termsAcceptedBy, error, errorAt, enabled } = source;
  return (
    <li
      aria-label={label}
      className={clsx(
        'grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1 px-4',
        'py-2 lg:grid-cols-[auto_minmax(0,1fr)_6.5rem_minmax(0,16rem)_6.5rem]',
      )}
    >
      <SourceSwitch source={source} />
      <div className="min-w-0">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          <span className="wrap-anywhere">{label}</span>
          {key?.required && !key.saved && <Badge>Needs a key</Badge>}
          {terms && !termsAcceptedBy && <Badge title={terms}>Has terms</Badge>}
        </p>
        <p className="text-xs wrap-anywhere text-muted">
          {(custom && source.address) || source.description}
        </p>
        {error && enabled && (
          <p className="text-xs wrap-anywhere text-danger">
            Failed <Time value={errorAt} age="only" />. {error}
            {kind === 'feed' && source.lastSuccessAt && ' The earlier data stays.'}
          </p>
        )}
      </div>
      <div className="max-lg:col-start-2 max-lg:row-start-2">
        <HealthBadge health={source.health} />
      </div>
      <Times source={source} />
      <div className="flex justify-end max-lg:col-start-3 max-lg:row-start-1">
        <SourceActions source={source} />
      </div>
    </li>
  );
}

export function SourceList({ sources }: { sources: LiveSourceRecord[] }): ReactNode {
  return (
    <ul className="divide-y rounded-lg border">
      {sources.map((source) => (
        <SourceRow key={source.name} source={source} />
      ))}
    </ul>
  );
}
