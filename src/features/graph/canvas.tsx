import {
  Background,
  ConnectionMode,
  type Edge,
  MarkerType,
  type NodeChange,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
  type XYPosition,
} from '@xyflow/react';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { GraphEdge } from '#contract/routes/lookup/graph.ts';
import { nodeId, RELATIONS } from '#contract/terms/graph.ts';
import { IconButton } from '#src/ui/controls/button.tsx';
import { verdictLabel } from '#src/ui/text/verdict.tsx';
import { Arc } from './arc.tsx';
import { NODE_SIZE } from './layout.ts';
import { type Card, NodeCard } from './node-card.tsx';
import { NODE_LOOKS, type ShownNode } from './node-parts.tsx';
import './canvas.css';

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { arc: Arc };
const ARROW = { type: MarkerType.Arrow, color: 'var(--accent)' };
const FIT = { maxZoom: 1, padding: 0.06 };
const KEYS_HINT = 'Press Enter to see its relations, then the arrow keys to move it.';
const ARIA_LABELS = {
  'node.a11yDescription.default': KEYS_HINT,
  'node.a11yDescription.keyboardDisabled': KEYS_HINT,
};

/** Brings the whole graph into view whenever it grows or shrinks. */
function ViewButtons({ size }: { size: number }): ReactNode {
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  useEffect(() => {
    if (size > 0) void fitView(FIT);
  }, [fitView, size]);
  return (
    <Panel position="bottom-left" className="flex rounded-md border bg-surface-raised">
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomIn()} />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoomOut()} />
      <IconButton icon={Maximize} label="Fit to view" onClick={() => fitView(FIT)} />
    </Panel>
  );
}

/** A line joins the facing sides of two cards, or runs beside two that share a column. */
function toLine({ from, to, relation }: GraphEdge, cards: Map<string, Card>): Edge | [] {
  const [start, end] = [cards.get(from), cards.get(to)];
  if (!start || !end) return [];
  const distance = end.position.x - start.position.x;
  const isStacked = Math.abs(distance) < NODE_SIZE.width;
  const selected = start.selected || end.selected;
  return {
    id: `${from} ${relation} ${to}`,
    source: from,
    target: to,
    type: isStacked ? 'arc' : 'default',
    sourceHandle: isStacked || distance > 0 ? Position.Right : Position.Left,
    targetHandle: isStacked || distance < 0 ? Position.Right : Position.Left,
    selected,
    selectable: false,
    markerEnd: selected ? ARROW : undefined,
    label: selected ? RELATIONS[relation].verb : undefined,
    ariaLabel: `${start.data.node.value} ${RELATIONS[relation].verb} ${end.data.node.value}`,
  };
}

/** A fan of like lines needs its words once. */
function labelledOnce(lines: Edge[]): Edge[] {
  const said = new Set<ReactNode>();
  return lines.map((line) => {
    if (said.has(line.label)) return { ...line, label: undefined };
    said.add(line.label);
    return line;
  });
}

interface CanvasProps {
  nodes: ShownNode[];
  edges: GraphEdge[];
  selected: string | undefined;
  onSelect: (id: string) => void;
  onMove: (id: string, position: XYPosition) => void;
}

export function Canvas({ nodes, edges, selected, onSelect, onMove }: CanvasProps): ReactNode {
  // Kept apart until it ends, so that one drag is one step to undo.
  const [drag, setDrag] = useState<{ id: string; position: XYPosition }>();
  const cards = nodes.map((node): Card => {
    const id = nodeId(node);
    const verdict = verdictLabel(node.verdict);
    return {
      id,
      type: 'card',
      data: { node },
      position: drag?.id === id ? drag.position : { x: node.x, y: node.y },
      ...NODE_SIZE,
      measured: NODE_SIZE,
      selected: id === selected,
      ariaRole: 'button',
      ariaLabel: `${node.value}, ${NODE_LOOKS[node.type].label}, ${verdict}`,
    };
  });
  const byId = new Map(cards.map((card) => [card.id, card]));

  function follow(changes: NodeChange<Card>[]): void {
    for (const change of changes) {
      if (change.type === 'select' && change.selected) onSelect(change.id);
      if (change.type !== 'position' || !change.position) continue;
      setDrag(change.dragging ? { id: change.id, position: change.position } : undefined);
      if (!change.dragging) onMove(change.id, change.position);
    }
  }

  return (
    <div className="graph-canvas h-[max(24rem,100dvh-15rem)] overflow-hidden rounded-lg border max-lg:h-96">
      <ReactFlow
        aria-label="Graph"
        nodes={cards}
        edges={labelledOnce(edges.flatMap((edge) => toLine(edge, byId)))}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={follow}
        connectionMode={ConnectionMode.Loose}
        nodesConnectable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        minZoom={0.1}
        ariaLabelConfig={ARIA_LABELS}
        proOptions={{ hideAttribution: true }}
      >
        <Background gap={20} />
        <ViewButtons size={nodes.length} />
      </ReactFlow>
    </div>
  );
}
