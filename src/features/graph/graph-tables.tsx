import type { ReactNode } from 'react';
import type { GraphEdge } from '#contract/routes/lookup/graph.ts';
import { nodeId, RELATIONS } from '#contract/terms/graph.ts';
import { strictestTlp } from '#contract/terms/intel.ts';
import { tlpColumn } from '#src/entity/project/tlp-column.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { OverallVerdictBadge, verdictLabel } from '#src/ui/text/verdict.tsx';
import { NODE_LOOKS, NodeLink, type ShownNode, targetOfNode } from './node-parts.tsx';

interface NodesTableProps {
  nodes: ShownNode[];
  onExpand: (id: string) => void;
  onRemove: (ids: string[]) => void;
}

const noteOf = ({ common, caption }: ShownNode): string => common ?? caption ?? '';

export function NodesTable({ nodes, onExpand, onRemove }: NodesTableProps): ReactNode {
  const columns: Column<ShownNode>[] = [
    {
      id: 'value',
      header: 'Value',
      value: (node) => node.value,
      sort: 'asc',
      cell: (node) => (
        <>
          <NodeLink node={node} />
          <p className="max-w-60 truncate text-xs text-muted" title={noteOf(node)}>
            {revealHidden(noteOf(node))}
          </p>
        </>
      ),
    },
    { id: 'type', header: 'Type', value: (node) => NODE_LOOKS[node.type].label, sort: 'asc' },
    {
      id: 'verdict',
      header: 'Verdict',
      value: (node) => verdictLabel(node.verdict),
      sort: 'asc',
      cell: (node) => <OverallVerdictBadge verdict={node.verdict} />,
    },
    tlpColumn((node) => node.tlp),
    { id: 'note', header: 'Note', value: noteOf, visible: false },
    actionsColumn((node) => (
      <Button
        size="small"
        aria-label={`Expand ${node.value}`}
        onClick={() => onExpand(nodeId(node))}
      >
        Expand
      </Button>
    )),
  ];
  return (
    <ListTable
      noun="node"
      rows={nodes}
      columns={columns}
      rowId={nodeId}
      bulkActions={({ rows, clear }) => (
        <>
          <ValueButtons targets={rows.map(targetOfNode)} />
          <Button
            onClick={() => {
              onRemove(rows.map(nodeId));
              clear();
            }}
          >
            Remove
          </Button>
        </>
      )}
    />
  );
}

export function TiesTable({
  nodes,
  edges,
}: {
  nodes: ShownNode[];
  edges: GraphEdge[] | undefined;
}): ReactNode {
  const byId = new Map(nodes.map((node) => [nodeId(node), node]));
  const endColumn = (id: 'from' | 'to', header: string): Column<GraphEdge> => ({
    id,
    header,
    sort: 'asc',
    value: (edge) => byId.get(edge[id])?.value,
    cell(edge) {
      const node = byId.get(edge[id]);
      return node && <NodeLink node={node} />;
    },
  });
  const columns: Column<GraphEdge>[] = [
    endColumn('from', 'From'),
    {
      id: 'relation',
      header: 'Relation',
      value: (edge) => RELATIONS[edge.relation].verb,
      sort: 'asc',
    },
    endColumn('to', 'To'),
    tlpColumn(({ from, to }) => strictestTlp([byId.get(from)?.tlp, byId.get(to)?.tlp])),
    timeColumn('firstSeen', 'First seen', (edge) => edge.firstSeen),
    timeColumn('lastSeen', 'Last seen', (edge) => edge.lastSeen),
  ];
  return (
    <ListTable
      noun="tie"
      rows={edges}
      columns={columns}
      rowId={({ from, relation, to }) => `${from} ${relation} ${to}`}
      empty={<State title="No ties yet">Expand a node, or widen the time range.</State>}
    />
  );
}
