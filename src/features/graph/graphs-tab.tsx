import { Trash2, Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import type { GraphSummary } from '#contract/routes/lookup/graph.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { tlpColumn } from '#src/entity/project/tlp-column.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { ButtonLink, IconButton } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { rangeOf } from './saved-range.ts';

export function GraphsTab({ project }: { project: ProjectSummary }): ReactNode {
  const query = useRead('GET /api/v1/projects/:project/graphs', { project: project.guid });
  const remove = useEdit('DELETE /api/v1/projects/:project/graphs/:id', 'Graph deleted');
  const confirm = useConfirm();

  const pageOf = (graph: GraphSummary): string =>
    pages.projectGraph(project.guid, graph.id, { ...rangeOf(graph) });

  function askToDelete({ id, name, size }: GraphSummary): void {
    confirm({
      title: `Delete ${name}?`,
      body: `The graph of ${countOf(size, 'node')} goes. The project's artifacts stay.`,
      action: 'Delete graph',
      run: () => remove.submit({ project: project.guid, id }),
    });
  }

  const columns: Column<GraphSummary>[] = [
    {
      id: 'name',
      header: 'Name',
      value: (graph) => graph.name,
      sort: 'asc',
      cell: (graph) => (
        <Link className="row-link" to={pageOf(graph)}>
          {graph.name}
        </Link>
      ),
    },
    tlpColumn((graph) => graph.tlp),
    numberColumn('size', 'Nodes', (graph) => graph.size),
    { id: 'savedBy', header: 'Saved by', value: (graph) => graph.savedBy },
    timeColumn('saved', 'Saved', (graph) => graph.saved),
    {
      ...actionsColumn((graph: GraphSummary) => (
        <IconButton
          icon={Trash2}
          size="small"
          label={`Delete ${graph.name}`}
          onClick={() => askToDelete(graph)}
        />
      )),
      visible: project.can_edit && project.active,
    },
  ];
  const start = (
    <ButtonLink icon={Waypoints} to={pages.projectGraph(project.guid, 'new')}>
      Graph the artifacts
    </ButtonLink>
  );
  const empty = (
    <State title="No saved graphs" action={start}>
      See how the artifacts are tied, and what else they lead to.
    </State>
  );
  return (
    <ListTable
      noun="graph"
      rows={query.data?.results}
      query={query}
      columns={columns}
      rowId={(graph) => graph.id}
      toolbar={Boolean(query.data?.results.length) && start}
      empty={empty}
    />
  );
}
