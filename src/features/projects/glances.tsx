import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Fact } from '#src/ui/layout/facts.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

const RECENT = 5;
const LONGEST_VALUE = 2000;

/** The projects that hold the value of a lookup page. */
export function ProjectsFact({ value }: { value: Value }): ReactNode {
  const input = { holding: value.text, state: 'all', size: 100 } as const;
  const enabled = value.text.length <= LONGEST_VALUE;
  const { data, error } = useRead('GET /api/v1/projects', input, { enabled });
  if (error) return <Fact label="Projects">Could not be loaded</Fact>;
  if (!data?.total) return null;
  return (
    <Fact label="Projects">
      <span className="flex flex-wrap gap-x-3">
        {data.results.map(({ guid, name, active }) => (
          <Link key={guid} to={pages.project(guid)} className="link">
            {active ? name : `${name} (archived)`}
          </Link>
        ))}
      </span>
    </Fact>
  );
}

export function RecentProjects(): ReactNode {
  const query = useRead('GET /api/v1/projects', { size: RECENT });
  if (query.data?.total === 0) return null;
  const all = (
    <ButtonLink variant="ghost" size="small" to={pages.projects()}>
      All projects
    </ButtonLink>
  );
  return (
    <Panel title="Recent projects" actions={all} flush>
      <Loaded query={query}>
        {({ results }) => (
          <List>
            {results.map(({ guid, name, artifacts, updated }) => (
              <ListItem
                key={guid}
                aside={
                  <span>
                    {countOf(artifacts, 'artifact')} · <Time value={updated} age="only" />
                  </span>
                }
              >
                <Link to={pages.project(guid)} className="row-link truncate">
                  {name}
                </Link>
              </ListItem>
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}
