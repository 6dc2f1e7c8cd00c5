import { Tag as TagIcon } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, withQuery } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { artifactValueColumns } from '#src/entity/project/artifact-link.tsx';
import { ListTable, RouteTable, type RowOf } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { useTagSuggestions, ValueTags } from '#src/entity/value/value-tags.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Tag, TagList } from '#src/ui/text/tag.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';

const SUGGESTED = 30;

const valueColumns: Column<RowOf<'GET /pt/v2/actions/tags/search'>>[] = [
  {
    id: 'focus',
    header: 'Value',
    value: (row) => row.focus,
    cell: (row) => <ValueLink value={row.focus} />,
    sort: 'asc',
  },
  {
    id: 'tags',
    header: 'Tags',
    value: (row) => row.user_tags,
    cell: (row) => <ValueTags compact value={row.focus} tags={row.user_tags} />,
  },
  { id: 'username', header: 'Tagged by', value: (row) => row.username, sort: 'asc' },
];

const artifactColumns: Column<RowOf<'GET /api/v1/artifacts'>>[] = [
  ...artifactValueColumns,
  {
    id: 'tags',
    header: 'Tags',
    value: (row) => row.tags,
    cell: (row) => <TagList tags={row.tags} />,
  },
  {
    id: 'project',
    header: 'Project',
    value: (row) => row.projectName,
    cell: (row) => (
      <Link className="row-link" to={pages.project(row.project)}>
        {row.projectName}
      </Link>
    ),
  },
  timeColumn('created', 'Added', (row) => row.created, { precision: 'day' }),
];

function Results({ tag }: { tag: string }): ReactNode {
  const values = useRead('GET /pt/v2/actions/tags/search', { query: tag });
  const projects = (
    <Link className="link" to={withQuery(pages.projects(), { tag })}>
      Projects with this tag
    </Link>
  );
  return (
    <>
      <Section title="Values">
        <ListTable
          name="values"
          noun="value"
          rows={values.data?.results}
          query={values}
          columns={valueColumns}
          rowId={(row) => row.focus}
          rowValue={(row) => row.focus}
          empty={<State kind="no-match" title="No value has this tag" />}
        />
      </Section>
      <Section title="Artifacts in projects" actions={projects}>
        <RouteTable
          name="artifacts"
          route="GET /api/v1/artifacts"
          input={{ tag }}
          noun="artifact"
          columns={artifactColumns}
          rowId={(row) => row.guid}
          empty={<State kind="no-match" title="No artifact has this tag" />}
        />
      </Section>
    </>
  );
}

export function TaggedSection(): ReactNode {
  const [params, change] = useUrlState();
  const tag = params.get('tag')?.trim() ?? '';
  const suggestions = useTagSuggestions().slice(0, SUGGESTED);

  function search(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('tag'));
    change({ tag: typed, 'values.page': undefined, 'artifacts.page': undefined });
  }

  return (
    <>
      <Intro text="Find the values and artifacts that carry a tag.">
        <form onSubmit={search} className="flex max-w-sm gap-2">
          <Input
            key={tag}
            name="tag"
            aria-label="Tag to find"
            placeholder="A tag"
            maxLength={100}
            defaultValue={tag}
          />
          <Button type="submit">Find</Button>
        </form>
        <div className="flex flex-wrap gap-x-1 empty:hidden">
          {suggestions.map((name) => (
            <Link
              key={name}
              to={withQuery('', { tag: name })}
              className="flex h-6 items-center rounded-full"
            >
              <Tag name={name} />
            </Link>
          ))}
        </div>
      </Intro>
      {tag ? <Results tag={tag} /> : <State icon={TagIcon} title="Choose or type a tag" />}
    </>
  );
}
