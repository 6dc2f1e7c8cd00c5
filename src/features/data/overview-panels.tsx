import type { UseQueryResult } from '@tanstack/react-query';
import { FileUp, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { ValueLink } from '#src/entity/value-link.tsx';
import { Button, ButtonLink } from '#src/ui/button.tsx';
import { countOf } from '#src/ui/format.ts';
import { List, ListItem, Panel } from '#src/ui/panel.tsx';
import { Loaded, State } from '#src/ui/states.tsx';
import { Time } from '#src/ui/time.tsx';
import { useDemo } from './demo-banner.tsx';

function useLatestSources(): UseQueryResult<Output<'GET /api/v1/sources'>> {
  return useRead('GET /api/v1/sources', { sort: 'updatedAt', order: 'desc', size: 6 });
}

/** Shown until the workspace holds some data. */
export function StartPanel(): ReactNode {
  const sources = useLatestSources().data;
  const demo = useDemo().data;
  const loadDemo = useEdit('POST /api/v1/demo');
  const canImport = useCan('analyst');
  const denied = useDenied('admin');
  if (sources?.total !== 0 || demo?.state !== 'absent') return null;

  const actions = (
    <>
      {canImport && (
        <ButtonLink variant="primary" icon={FileUp} to={pages.data()}>
          Import a file
        </ButtonLink>
      )}
      <Button
        icon={FlaskConical}
        disabledReason={denied}
        busy={Boolean(loadDemo.pending)}
        onClick={() => loadDemo.run({})}
      >
        Load demo data
      </Button>
    </>
  );
  return (
    <div className="rounded-lg border py-4">
      <State title="Start with a log of your own" action={actions}>
        Drop a Zeek or Suricata log on this page, then look a domain up to see where it pointed and
        when. Or explore an invented company first.
      </State>
    </div>
  );
}

export function ExamplesPanel(): ReactNode {
  const demo = useDemo().data;
  if (demo?.state !== 'loaded' || demo.examples.length === 0) return null;
  return (
    <Panel title="Try a lookup" description="Values from the demo's story" flush>
      <ul className="grid gap-x-6 gap-y-3 px-4 py-3 sm:grid-cols-2 xl:grid-cols-[repeat(4,auto)]">
        {demo.examples.map(({ value, description }) => (
          <li key={value} className="min-w-0">
            <ValueLink value={value} to={pages.lookup(value)} />
            <p className="text-xs text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function SourcesPanel(): ReactNode {
  const all = (
    <ButtonLink variant="ghost" size="small" to={pages.data('sources')}>
      All sources
    </ButtonLink>
  );
  return (
    <Panel title="Latest data" actions={all} flush>
      <Loaded query={useLatestSources()}>
        {({ results }) =>
          results.length === 0 ? (
            <p className="grid h-full place-items-center px-4 py-8 text-muted">
              No source has sent data yet.
            </p>
          ) : (
            <List>
              {results.map(({ id, name, records, updatedAt }) => (
                <ListItem key={id} aside={<Time value={updatedAt} age="only" />}>
                  <span className="truncate font-medium">{name}</span>
                  <span className="whitespace-nowrap text-muted">{countOf(records, 'record')}</span>
                </ListItem>
              ))}
            </List>
          )
        }
      </Loaded>
    </Panel>
  );
}
