import { VALUE_TYPES } from '#contract/values/values.ts';

export const NODE_TYPES = [...VALUE_TYPES, 'certificate', 'tracker', 'cookie', 'whois'] as const;
export type NodeType = (typeof NODE_TYPES)[number];

/** Something on a graph. `field` is that of a `whois` value. */
export interface GraphNode {
  type: NodeType;
  value: string;
  field?: string;
}

export interface PlacedNode extends GraphNode {
  x: number;
  y: number;
}

/** A hash is one node, whether or not it was known to be a certificate's when it was added. */
export function nodeId({ type, value }: GraphNode): string {
  if (type === 'whois') return `whois:${value.toLowerCase()}`;
  return `${type === 'certificate' ? 'hash' : type}:${value}`;
}

/** How nodes are tied: the words on an edge, and what is found by following it each way. */
export const RELATIONS = {
  resolution: { verb: 'resolves to', out: 'Addresses', in: 'Names that resolve here' },
  certificate: { verb: 'presents', out: 'Certificates', in: 'Hosts that present it' },
  registration: { verb: 'registered by', out: 'Registrant details', in: 'Registrations' },
  tracker: { verb: 'carries', out: 'Trackers', in: 'Hosts that carry it' },
  pair: { verb: 'leads to', out: 'Hosts that it leads to', in: 'Hosts that lead here' },
  alias: { verb: 'alias of', out: 'Alias targets', in: 'Aliases' },
  nameServer: { verb: 'name server', out: 'Name servers', in: 'Names that it serves' },
  mail: { verb: 'mail server', out: 'Mail servers', in: 'Names whose mail it takes' },
  cookie: { verb: 'sets', out: 'Cookies', in: 'Hosts that set it' },
  part: { verb: 'part of', out: 'Parent', in: 'Hosts within it' },
} as const;
export type Relation = keyof typeof RELATIONS;
export const RELATION_NAMES = Object.keys(RELATIONS) as Relation[];

export const DIRECTIONS = ['out', 'in'] as const;

export const MAX_NODES = 300;
/** How many neighbours one reply offers, however many there are. */
export const MOST_OFFERED = 20;
