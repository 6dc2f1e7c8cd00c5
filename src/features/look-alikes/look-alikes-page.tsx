import { SpellCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type { LookAlikeSearchRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import { LOOK_ALIKE_STATES, type LookAlikeState } from '#contract/terms/look-alikes.ts';
import { useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { LookAlikesTable } from './look-alikes-table.tsx';
import { useMarker } from './marking.tsx';
import { SEARCHES, WatchButton, WatchedTab } from './watched.tsx';

type Summary = Output<'GET /api/v1/look-alikes'>;

const POLL_MS = { pending: 1000, idle: 15_000 };

const totalOf = ({ counts }: Summary): number => Object.values(counts).reduce((a, b) => a + b);
const pollOf = ({ pending }: Summary): number => (pending ? POLL_MS.pending : POLL_MS.idle);

function NothingWatched(): ReactNode {
  return (
    <State icon={SpellCheck} title="No domain is watched yet" action={<WatchButton />}>
      The inventory’s seed domains and the workspace’s brands are watched by default. Add any other
      domain here.
    </State>
  );
}

interface Standing {
  summary: Summary;
  searches: LookAlikeSearchRecord[];
}

function NoRows({ state, summary, searches }: Standing & { state?: LookAlikeState }): ReactNode {
  if (summary.watching === 0) return <NothingWatched />;
  if (summary.pending) return <State icon={SpellCheck} title="Comparing the stored names…" />;
  if (state && totalOf(summary) > 0) {
    const title = state === 'new' ? 'Nothing to review' : `None is marked as ${state}`;
    return <State kind="nothing-found" title={title} />;
  }

  const unfinished = searches.filter(({ health }) => health !== 'ok');
  const action = (
    <ButtonLink to={pages.lookAlikes({ tab: 'watched' })}>See the searches</ButtonLink>
  );
  return (
    <State
      kind={unfinished.length > 0 ? 'not-checked' : 'nothing-found'}
      title="No stored name is a look-alike"
      action={action}
    >
      {unfinished.length > 0 &&
        `There may be others. These searches are off, failing or not done: ${unfinished.map(({ search }) => SEARCHES[search].label.toLowerCase()).join(', ')}.`}
    </State>
  );
}

function Caveats({ summary, searches }: Standing): ReactNode {
  if (summary.watching === 0) return null;
  const failing = searches.filter(({ health }) => health === 'failing' || health === 'stale');
  const hasRows = totalOf(summary) > 0;
  const addLog = (
    <ButtonLink size="small" to={pages.data()}>
      Add a log
    </ButtonLink>
  );
  return (
    <>
      {failing.map(({ search, message }) => (
        <Notice key={search} tone="warning">
          {SEARCHES[search].label}: the search is failing, so look-alikes may be missing.{' '}
          {revealHidden(message ?? '')}
        </Notice>
      ))}
      {hasRows && !summary.reachChecked && (
        <Notice action={addLog}>
          No log shows which names your machines ask for, so it is not known whether any reached
          these.
        </Notice>
      )}
    </>
  );
}

export function LookAlikesPage(): ReactNode {
  const query = useRead('GET /api/v1/look-alikes', { size: 1 }, { poll: pollOf });
  const watches = useRead('GET /api/v1/look-alikes/watched', {}, { poll: POLL_MS.idle });
  const marker = useMarker();
  useRefreshAfter(query.data?.pending ?? false);

  const searches = watches.data?.searches ?? [];
  const watched =
    watches.data?.results.filter((each) => each.watched).map(({ domain }) => domain) ?? [];

  function tabsOf(summary: Summary) {
    const lists = [...LOOK_ALIKE_STATES, undefined].map((state) => ({
      id: state ?? 'all',
      label: capitalize(state ?? 'all'),
      count: state ? summary.counts[state] : totalOf(summary),
      content: (
        <LookAlikesTable
          {...{ state, watched, marker }}
          poll={pollOf(summary)}
          empty={<NoRows {...{ state, summary, searches }} />}
        />
      ),
    }));
    const content = <WatchedTab query={watches} empty={<NothingWatched />} />;
    return [...lists, { id: 'watched', label: 'Watched', count: summary.watching, content }];
  }

  const actions = (
    <>
      <output className="text-muted">{query.data?.pending && 'Comparing new names…'}</output>
      <WatchButton />
    </>
  );
  return (
    <Page
      title="Look-alikes"
      crumbs={[{ label: 'Attack surface' }]}
      description="Names that imitate your domains and brands, the most dangerous first."
      actions={actions}
    >
      <Loaded query={query} skeleton={<Skeleton className="h-80" />}>
        {(summary) => (
          <>
            <Caveats {...{ summary, searches }} />
            <Tabs label="Look-alikes" tabs={tabsOf(summary)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
