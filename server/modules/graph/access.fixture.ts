import { cofSpan } from '#testing/dns-lines.ts';

export async function seedAccess({ analyst }, secret) {
  const node = { type: 'ip', value: '192.0.2.201' };
  const line = cofSpan(`${secret}.example`, node.value, '2024-01-01', '2024-01-02');
  await analyst.upload(line);
  const { guid: project } = await analyst.call('PUT /pt/v2/project', { name: 'Graphs' });
  const base = '/api/v1/projects/:project/graphs';
  const graph = { project, name: secret, nodes: [{ ...node, x: 0, y: 0 }] };
  const { id } = await analyst.call(`POST ${base}`, graph);

  return {
    'POST /api/v1/graph': { nodes: [node] },
    'POST /api/v1/graph/relations': { node },
    'POST /api/v1/graph/neighbours': { node, relation: 'resolution', direction: 'in' },
    [`GET ${base}`]: { project },
    [`POST ${base}`]: { ...graph, name: 'Another' },
    [`GET ${base}/:id`]: { project, id },
    [`PUT ${base}/:id`]: { ...graph, id, name: 'Renamed', version: 1 },
    [`DELETE ${base}/:id`]: { project, id },
  };
}
