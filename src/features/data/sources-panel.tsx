import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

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
