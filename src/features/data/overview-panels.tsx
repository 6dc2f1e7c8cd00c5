import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { useDemo } from './demo-banner.tsx';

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
  const query = useRead('GET /api/v1/sources', { sort: 'updatedAt', order: 'desc', size: 5 });
  if (query.data?.total === 0) return null;
  const all = (
    <ButtonLink variant="ghost" size="small" to={pages.data('sources')}>
      All sources
    </ButtonLink>
  );
  return (
    <Panel title="Latest data" actions={all} flush>
      <Loaded query={query}>
        {({ results }) => (
          <List>
            {results.map(({ id, name, records, updatedAt }) => (
              <ListItem key={id} aside={<Time value={updatedAt} age="only" />}>
                <span className="truncate font-medium">{name}</span>
                <span className="whitespace-nowrap text-muted">{countOf(records, 'record')}</span>
              </ListItem>
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}
