import { type GraphNode, MAX_NODES, nodeId, type PlacedNode } from '#contract/terms/graph.ts';

export const NODE_SIZE = { width: 248, height: 48 };
const COLUMN = 380;
const ROW = 64;

/** The free place in a column that is nearest to a height. */
function freePlace(
  nodes: readonly PlacedNode[],
  x: number,
  near: number,
): { x: number; y: number } {
  const inColumn = nodes.filter((node) => Math.abs(node.x - x) < NODE_SIZE.width);
  for (let step = 0; ; step++) {
    const y = near + Math.ceil(step / 2) * (step % 2 ? ROW : -ROW);
    if (inColumn.every((node) => Math.abs(node.y - y) >= ROW)) return { x, y };
  }
}

/** A graph grows away from its middle, and from the middle towards the emptier side. */
function columnBeside(nodes: readonly PlacedNode[], origin: PlacedNode): number {
  const lean = nodes.reduce((sum, { x }) => sum + Math.sign(x), 0);
  const side = Math.abs(origin.x) < COLUMN / 2 ? -lean : origin.x;
  return origin.x + (side < 0 ? -COLUMN : COLUMN);
}

function columnOfType({ type }: GraphNode): number {
  if (type === 'domain' || type === 'url') return 0;
  return type === 'ip' || type === 'cidr' ? COLUMN : -COLUMN;
}

/** Places those that are new beside `origin`, or else by their type. No other node moves. */
export function addNodes(
  nodes: readonly PlacedNode[],
  added: readonly GraphNode[],
  origin?: PlacedNode,
): PlacedNode[] {
  const all = [...nodes];
  const column = origin && columnBeside(nodes, origin);
  for (const { type, value, field } of added) {
    const node = { type, value, field };
    if (all.length >= MAX_NODES || all.some((each) => nodeId(each) === nodeId(node))) continue;
    const x = column ?? (added.length === 1 ? 0 : columnOfType(node));
    all.push({ ...node, ...freePlace(all, x, origin?.y ?? 0) });
  }
  return all;
}
