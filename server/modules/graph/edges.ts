import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { GraphEdge } from '#contract/routes/lookup/graph.ts';
import { type GraphNode, nodeId, type NodeType } from '#contract/terms/graph.ts';
import { readValue } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { hostKey, type Key, within } from '#server/records/keys.ts';
import type { Filters } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { keysOf, parentOf, RECORDED, type RecordedRelation } from './relations.ts';

interface KeyedNode {
  node: GraphNode;
  keys: Key[];
}

function idsByKey(nodes: readonly KeyedNode[], types: readonly NodeType[]): Map<Key, string> {
  const fitting = nodes.filter(({ node }) => types.includes(node.type));
  return new Map(fitting.flatMap(({ node, keys }) => keys.map((key) => [key, nodeId(node)])));
}

async function recordedEdges(
  { sightings, sources }: View,
  nodes: readonly KeyedNode[],
  relation: RecordedRelation,
  filters: Filters,
): Promise<GraphEdge[]> {
  const { rows, subjects, values } = RECORDED[relation];
  const [starts, ends] = [idsByKey(nodes, subjects), idsByKey(nodes, values)];
  if (starts.size === 0 || ends.size === 0) return [];

  // Read from the subjects: a name has a few addresses, while an address may have a million names.
  const { records } = await sightings.list(
    { ...rows, sources, side: 'subject', keys: [...starts.keys()] },
    { ...filters, others: [...ends.keys()] },
  );
  const byEnds = groupBy(records, ({ subject, value }) => `${subject}\0${ends.get(value)}`);
  return [...byEnds.values()].flatMap((group) => {
    const [first] = group;
    const [from, to] = first ? [starts.get(first.subject), ends.get(first.value)] : [];
    if (!from || !to || from === to) return [];
    const firstSeen = isoOrNull(Math.min(...group.map((record) => record.firstSeen)));
    const lastSeen = isoOrNull(Math.max(...group.map((record) => record.lastSeen)));
    return { from, to, relation, firstSeen, lastSeen };
  });
}

function partsOf(whole: GraphNode, nodes: readonly GraphNode[]): GraphNode[] {
  const block = whole.type === 'cidr' ? readValue(whole.value) : null;
  if (block?.type === 'cidr') {
    const { from, to } = within(block);
    return nodes.filter(({ type, value }) => {
      const key = type === 'ip' && hostKey(value);
      return key && key >= from && key <= to;
    });
  }
  return nodes.filter(({ type, value }) =>
    type === 'domain'
      ? whole.type === 'domain' && value.endsWith(`.${whole.value}`)
      : parentOf({ type, value })?.value === whole.value,
  );
}

/** What a web page gives is stored for both its name and its address. One line says it. */
function withoutEchoes(edges: readonly GraphEdge[]): GraphEdge[] {
  const ties = new Set(edges.map(({ from, relation, to }) => `${from} ${relation} ${to}`));
  const resolutions = groupBy(
    edges.filter(({ relation }) => relation === 'resolution'),
    ({ to }) => to,
  );
  return edges.filter(({ from, relation, to }) => {
    if (relation !== 'tracker' && relation !== 'cookie') return true;
    return !resolutions.get(from)?.some((name) => ties.has(`${name.from} ${relation} ${to}`));
  });
}

/** Every tie between these nodes, not only those by which they were found. */
export async function findEdges(
  view: View,
  nodes: readonly GraphNode[],
  filters: Filters,
): Promise<GraphEdge[]> {
  const keyed: KeyedNode[] = [];
  const edges: GraphEdge[] = [];
  for (const node of nodes) {
    keyed.push({ node, keys: await keysOf(view, node) });
    for (const part of partsOf(node, nodes)) {
      edges.push({
        from: nodeId(part),
        to: nodeId(node),
        relation: 'part',
        firstSeen: null,
        lastSeen: null,
      });
    }
    await letOthersIn();
  }
  for (const relation of Object.keys(RECORDED) as RecordedRelation[]) {
    edges.push(...(await recordedEdges(view, keyed, relation, filters)));
  }
  return withoutEchoes(edges);
}
