import { clsx } from 'clsx';
import {
  Check,
  CircleAlert,
  CircleDashed,
  Clock,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { ProviderProgress } from '#contract/routes/attack-surface/start.ts';
import type { FeedProgress, LiveSourceRecord } from '#contract/routes/data/live.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { PanelNote, SeeAll, Waiting } from '#src/ui/layout/panel-parts.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { type Loadable, Loaded } from '#src/ui/layout/states.tsx';
import { formatBytes, formatNumber } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';
import type { Discovery } from './use-discovery.ts';

const FEED_POLL_MS = 1000;

const LOOKS = {
  queued: [CircleDashed, 'text-muted'],
  working: [LoaderCircle, 'text-muted'],
  done: [Check, 'text-success'],
  slow: [Clock, 'text-warning'],
  partial: [CircleAlert, 'text-warning'],
  failed: [CircleAlert, 'text-danger'],
} satisfies Record<string, [LucideIcon, string]>;

type Status = [look: keyof typeof LOOKS, text: string];

interface SourceRowProps {
  source: { name: string; label: string };
  status: Status;
  problem?: string | null;
  children?: ReactNode;
}

function SourceRow({
  source: { name, label },
  status: [look, text],
  problem,
  children,
}: SourceRowProps): ReactNode {
  const [Icon, color] = LOOKS[look];
  const retry = useEdit('POST /api/v1/live-sources/:name/run');
  const isAdmin = useCan('admin');
  return (
    <li
      aria-label={label}
      className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-2 gap-y-1 px-4 py-1.5"
    >
      <Icon className={clsx('size-3.5', color, look === 'working' && 'animate-spin')} />
      <p className="flex flex-wrap items-baseline justify-between gap-x-3">
        {label}{' '}
        <span className={clsx('text-xs tabular-nums', look === 'done' ? 'text-muted' : color)}>
          {text}
        </span>
      </p>
      {children}
      {problem && (
        <div className="col-start-2 flex items-start justify-between gap-2">
          <p className="text-xs wrap-anywhere text-muted">{problem}</p>
          {isAdmin && (
            <Button
              size="small"
              aria-label={`Retry ${label}`}
              busy={Boolean(retry.pending)}
              onClick={() => retry.run({ name })}
            >
              Retry
            </Button>
          )}
        </div>
      )}
    </li>
  );
}

function statusOfProvider({
  answered,
  waiting,
  failed,
  slow,
  nextCallAt,
}: ProviderProgress): Status {
  const asked = answered + waiting + failed;
  const share = `${formatNumber(answered)} of ${formatNumber(asked)}`;
  if (slow) return ['slow', 'Slow, still waiting'];
  if (nextCallAt) return ['queued', `${share}, at its rate limit`];
  if (waiting > 0) return ['working', answered > 0 ? `${share} answered` : 'Asking…'];
  if (failed === 0) return ['done', 'Answered'];
  return answered === 0 ? ['failed', 'Failed'] : ['partial', `${share} answered`];
}

export function ProvidersPanel({ query }: { query: Loadable<Discovery> }): ReactNode {
  return (
    <Panel
      title="Who was asked"
      description={query.data?.partial && 'About the first 500 assets'}
      flush
    >
      <Loaded query={query}>
        {({ providers, pending }) =>
          providers.length === 0 ? (
            <PanelNote>{pending ? <Waiting>Starting…</Waiting> : 'Nobody.'}</PanelNote>
          ) : (
            <ul className="py-1.5">
              {providers.map((provider) => (
                <SourceRow
                  key={provider.name}
                  source={provider}
                  status={statusOfProvider(provider)}
                  problem={
                    provider.problem && `${provider.problem.subject}: ${provider.problem.message}`
                  }
                />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function describeProgress({ step, filesDone, files, bytes }: FeedProgress): string {
  if (files > 1) {
    const file = `File ${formatNumber(filesDone + 1)} of ${formatNumber(files)}`;
    return bytes > 0 ? `${file}, ${formatBytes(bytes)}` : file;
  }
  if (step === 'importing') return `Reading ${formatBytes(bytes)}`;
  return bytes > 0 ? `Downloading, ${formatBytes(bytes)}` : 'Waiting for its publisher';
}

function statusOfFeed({ health, progress }: LiveSourceRecord): Status {
  if (progress) return ['working', describeProgress(progress)];
  if (health === 'failing') return ['failed', 'Failed'];
  if (health === 'stale') return ['slow', 'Out of date'];
  return health === 'ok' ? ['done', 'Up to date'] : ['queued', 'Queued'];
}

const isUnfinished = ({ health }: LiveSourceRecord): boolean =>
  health === 'running' || health === 'unused';

function feedsAmong(sources: LiveSourceRecord[] = []): LiveSourceRecord[] {
  return sources.filter(
    ({ kind, health }) => kind === 'feed' && !['off', 'held', 'needs-key'].includes(health),
  );
}

export function FeedsPanel(): ReactNode {
  const query = useRead(
    'GET /api/v1/live-sources',
    {},
    { poll: ({ results }) => feedsAmong(results).some(isUnfinished) && FEED_POLL_MS },
  );
  const feeds = feedsAmong(query.data?.results);
  if (feeds.length === 0 && !query.error) return null;

  const ready = feeds.filter(({ health }) => health === 'ok').length;
  return (
    <Panel
      title="Feeds"
      description={query.data && `${ready} of ${feeds.length} ready`}
      actions={<SeeAll to={pages.data('live')}>Manage</SeeAll>}
      flush
    >
      <Loaded query={query}>
        {() => (
          <ul className="py-1.5">
            {feeds.map((feed) => (
              <SourceRow
                key={feed.name}
                source={feed}
                status={statusOfFeed(feed)}
                problem={feed.health === 'failing' ? feed.error : null}
              >
                {feed.progress && feed.progress.files > 1 && (
                  <Progress
                    className="col-start-2"
                    label={`Progress of ${feed.label}`}
                    value={feed.progress.filesDone / feed.progress.files}
                  />
                )}
              </SourceRow>
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}
