import { z } from 'zod';
import { isoTime, success, timeRange } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { guid } from '#contract/routes/casework/projects.ts';
import { tlp } from '#contract/routes/intel/intel-fields.ts';
import {
  DIRECTIONS,
  MAX_NODES,
  MOST_OFFERED,
  NODE_TYPES,
  RELATION_NAMES,
} from '#contract/terms/graph.ts';
import { verdict, verdictFields } from './dns.ts';

const node = z.object({
  type: z.enum(NODE_TYPES),
  value: z.string().min(1).max(8192),
  field: z.string().max(100).optional().describe('The field of a `whois` value'),
});
const placedNodes = z.array(node.extend({ x: z.number(), y: z.number() })).max(MAX_NODES);
const way = z.object({ relation: z.enum(RELATION_NAMES), direction: z.enum(DIRECTIONS) });
export type Way = z.output<typeof way>;

const seen = { firstSeen: isoTime.nullable(), lastSeen: isoTime.nullable() };

const describedNode = node.extend({
  verdict,
  classification: verdictFields.classification,
  caption: z
    .string()
    .nullable()
    .describe("An address's network, a certificate's subject or a WHOIS field"),
  tlp,
  common: z.string().nullable().describe('Why sharing it means little, if so'),
});
export type DescribedNode = z.output<typeof describedNode>;

const neighbour = describedNode.extend(seen);
export type Neighbour = z.output<typeof neighbour>;

const edge = z.object({
  from: z.string().describe('`type:value`'),
  to: z.string(),
  relation: way.shape.relation,
  ...seen,
});
export type GraphEdge = z.output<typeof edge>;

const name = z.string().trim().min(1).max(200);
const content = { name, nodes: placedNodes, ...timeRange };
const inProject = z.object({ project: guid });
const oneGraph = inProject.extend({ id: z.int() });

const savedGraph = z.object({
  id: z.int(),
  name: z.string(),
  nodes: placedNodes,
  start: isoTime.nullable(),
  end: isoTime.nullable(),
  tlp: tlp.describe('The strictest marking of its nodes'),
  version: z.int(),
  savedBy: z.string(),
  saved: isoTime,
});
export type SavedGraph = z.output<typeof savedGraph>;

const graphSummary = savedGraph.omit({ nodes: true }).extend({ size: z.int() });
export type GraphSummary = z.output<typeof graphSummary>;

export const graphRoutes = defineRoutes({
  'POST /api/v1/graph': {
    summary: 'The verdict on each of these nodes, and every tie between them in the stored data',
    access: 'viewer',
    lookup: 'nodes',
    input: z.object({ nodes: z.array(node).max(MAX_NODES), ...timeRange }),
    output: z.object({ nodes: z.array(describedNode), edges: z.array(edge) }),
  },
  'POST /api/v1/graph/relations': {
    summary: 'How many neighbours a node has by each relation',
    description:
      'For a node with over 1,500 stored rows the count is of records, so a host that is tied ' +
      'to it in two ways counts twice.',
    access: 'viewer',
    lookup: 'node',
    input: z.object({ node, ...timeRange }),
    output: z.object({ results: z.array(way.extend({ count: z.int() })) }),
  },
  'POST /api/v1/graph/neighbours': {
    summary: `The ${MOST_OFFERED} neighbours of a node that were seen last, by one relation`,
    access: 'viewer',
    lookup: 'node',
    input: way.extend({ node, filter: z.string().trim().max(253).optional(), ...timeRange }),
    output: z.object({ total: z.int(), results: z.array(neighbour) }),
  },
  'GET /api/v1/projects/:project/graphs': {
    summary: 'The graphs saved in a project, newest first',
    access: 'viewer',
    input: inProject,
    output: z.object({ results: z.array(graphSummary) }),
  },
  'POST /api/v1/projects/:project/graphs': {
    summary: 'Save a graph in a project',
    access: 'analyst',
    input: inProject.extend(content),
    output: savedGraph,
  },
  'GET /api/v1/projects/:project/graphs/:id': {
    summary: 'A saved graph',
    access: 'viewer',
    input: oneGraph,
    output: savedGraph,
  },
  'PUT /api/v1/projects/:project/graphs/:id': {
    summary: 'Save over a graph, unless it was saved again since `version`',
    access: 'analyst',
    input: oneGraph.extend({ ...content, version: z.int() }),
    output: savedGraph,
  },
  'DELETE /api/v1/projects/:project/graphs/:id': {
    summary: 'Delete a saved graph',
    access: 'analyst',
    input: oneGraph,
    output: success,
  },
});
