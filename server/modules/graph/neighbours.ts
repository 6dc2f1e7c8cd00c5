import type { Way } from '#contract/routes/lookup/graph.ts';
import {
  DIRECTIONS,
  type GraphNode,
  MOST_OFFERED,
  nodeId,
  RELATION_NAMES,
} from '#contract/terms/graph.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import { readCertificates } from '#server/modules/certificates/read.ts';
import { NAMING_KINDS } from '#server/modules/lookup/names.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { beneath, valueKey, within } from '#server/records/keys.ts';
import { type Filters, otherSide, type Selection } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { keysOf, nodeOfKey, parentOf, RECORDED } from './relations.ts';

interface SeenNode extends GraphNode {
  firstSeen: string | null;
  lastSeen: string | null;
}

interface Neighbours {
  total: number;
  results: SeenNode[];
}

const NONE: Neighbours = { total: 0, results: [] };

/** The known names beneath a name, or the known addresses of a block. */
function hostsWithin({ sources }: View, node: GraphNode): Selection | null {
  const value = node.type === 'domain' || node.type === 'cidr' ? readValue(node.value) : null;
  const known = { sources, kinds: NAMING_KINDS, side: 'either' } as const;
  if (value?.type === 'cidr') return { ...known, keys: within(value) };
  if (value?.type !== 'domain' || splitName(value.text).kind === 'suffix') return null;
  return { ...known, keys: beneath(valueKey(value)) };
}

async function selectionOf(view: View, node: GraphNode, way: Way): Promise<Selection | null> {
  if (way.relation === 'part') return hostsWithin(view, node);
  const { rows, subjects, values } = RECORDED[way.relation];
  const isOut = way.direction === 'out';
  if (!(isOut ? subjects : values).includes(node.type)) return null;
  const keys = await keysOf(view, node);
  return { ...rows, sources: view.sources, side: isOut ? 'subject' : 'value', keys };
}

/** Sensors name one certificate by different ids; each becomes the one that we show. */
async function withCertificateIds(view: View, nodes: SeenNode[]): Promise<SeenNode[]> {
  const ids = nodes.filter(({ type }) => type === 'certificate').map(({ value }) => value);
  if (ids.length === 0) return nodes;
  const certificates = await readCertificates(view, ids);
  return nodes.map((node) => ({ ...node, value: certificates.get(node.value)?.id ?? node.value }));
}

/** The neighbours seen last, and how many there are in all. */
export async function findNeighbours(
  view: View,
  node: GraphNode,
  way: Way,
  filters: Filters,
): Promise<Neighbours> {
  if (way.relation === 'part' && way.direction === 'out') {
    const parent = parentOf(node);
    return parent ? { total: 1, results: [{ ...parent, firstSeen: null, lastSeen: null }] } : NONE;
  }
  const selection = await selectionOf(view, node, way);
  if (!selection) return NONE;

  const isRange = selection.side === 'either';
  const side = isRange ? 'subject' : otherSide(selection.side);
  // A busy key has ready totals of its records, and in DNS each record is another neighbour.
  const hasOneRecordEach = !isRange && selection.kinds.includes('dns');
  const merges = !hasOneRecordEach || (await view.sightings.fewRows(selection)) !== null;
  const listing = { ...filters, distinct: merges ? side : undefined, size: MOST_OFFERED };
  const { total, records } = await view.sightings.list(selection, listing);

  const textType = way.relation === 'part' ? 'domain' : RECORDED[way.relation].values[0];
  const found = await withCertificateIds(
    view,
    records.map((record) => ({
      ...nodeOfKey(record[side], textType, record.attribute),
      firstSeen: isoOrNull(record.firstSeen),
      lastSeen: isoOrNull(record.lastSeen),
    })),
  );
  const results = found.filter(
    (each, place) => found.findIndex((other) => nodeId(other) === nodeId(each)) === place,
  );
  return { total: total - (found.length - results.length), results };
}

/** Each way to expand a node that leads anywhere, with its count. */
export async function countRelations(
  view: View,
  node: GraphNode,
  filters: Filters,
): Promise<(Way & { count: number })[]> {
  const counts = [];
  for (const relation of RELATION_NAMES) {
    for (const direction of DIRECTIONS) {
      const { total } = await findNeighbours(view, node, { relation, direction }, filters);
      if (total > 0) counts.push({ relation, direction, count: total });
    }
  }
  return counts;
}
