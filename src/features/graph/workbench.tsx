import { clsx } from 'clsx';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { type GraphNode, MAX_NODES, nodeId } from '#contract/terms/graph.ts';
import { useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Stale, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { Canvas } from './canvas.tsx';
import { NodesTable, TiesTable } from './graph-tables.tsx';
import { Inspector } from './inspector.tsx';
import { addNodes } from './layout.ts';
import type { Draft } from './use-draft.ts';

/** The graph as a picture and as tables, beside the selected node. */
export function Workbench({ draft }: { draft: Draft }): ReactNode {
  const [range] = useTimeRange();
  const [selectedId, select] = useState<string>();
  const inspector = useRef<HTMLElement>(null);
  // Without their places, so that moving a node asks nothing.
  const asked = draft.nodes.map(({ type, value, field }) => ({ type, value, field }));
  const query = useRead('POST /api/v1/graph', { nodes: asked, ...range }, { keepPrevious: true });

  const described = new Map(query.data?.nodes.map((node) => [nodeId(node), node]));
  const nodes = draft.nodes.map((node) => ({ ...described.get(nodeId(node)), ...node }));
  const present = new Set(nodes.map(nodeId));
  const edges = query.data?.edges.filter(({ from, to }) => present.has(from) && present.has(to));
  const selected = nodes.find((node) => nodeId(node) === selectedId) ?? nodes[0];
  // Ties select no node, and their table needs the room.
  const hasInspector = useUrlState()[0].get('tab') !== 'ties';

  function add(added: GraphNode[]): void {
    draft.change((all) => addNodes(all, added, selected));
    if (nodes.length + added.length > MAX_NODES) {
      toast(`A graph holds ${MAX_NODES} nodes. Remove some to add more.`);
    }
  }

  function remove(ids: string[]): void {
    draft.change((all) => all.filter((node) => !ids.includes(nodeId(node))));
    inspector.current?.focus({ preventScroll: true });
  }

  function move(id: string, place: { x: number; y: number }): void {
    draft.change((all) => all.map((node) => (nodeId(node) === id ? { ...node, ...place } : node)));
  }

  function expand(id: string): void {
    select(id);
    inspector.current?.focus();
  }

  const picture = (
    <Canvas
      nodes={nodes}
      edges={edges ?? []}
      selected={selected && nodeId(selected)}
      onSelect={select}
      onMove={move}
    />
  );
  const tabs = [
    { id: 'graph', label: 'Graph', content: picture },
    {
      id: 'nodes',
      label: 'Nodes',
      count: nodes.length,
      content: <NodesTable nodes={nodes} onExpand={expand} onRemove={remove} />,
    },
    {
      id: 'ties',
      label: 'Ties',
      count: edges?.length,
      content: <TiesTable nodes={nodes} edges={edges} />,
    },
  ];
  return (
    <>
      {query.error && <Stale error={query.error} retry={query.refetch} />}
      <div
        className={clsx(
          'grid grid-cols-1 items-start gap-4',
          hasInspector && '-mb-8 lg:grid-cols-[minmax(0,1fr)_19rem]',
        )}
      >
        <Tabs label="Views of the graph" tabs={tabs} />
        <section
          ref={inspector}
          hidden={!hasInspector}
          tabIndex={-1}
          aria-label="Selected node"
          className="overflow-y-auto rounded-lg border outline-none lg:h-[max(27.25rem,100dvh-11.75rem)]"
        >
          {selected ? (
            <Inspector
              key={nodeId(selected)}
              node={selected}
              present={present}
              onAdd={add}
              onRemove={() => remove([nodeId(selected)])}
            />
          ) : (
            <State title="The graph is empty">Undo, or choose “Open graph” on any value.</State>
          )}
        </section>
      </div>
      <output className="sr-only">{countOf(nodes.length, 'node')} on the graph</output>
    </>
  );
}
