import { afterAll, beforeAll, expect, test } from 'vitest';
import { zeekSslLine } from '#testing/certificate-lines.ts';
import { cofSpan } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';

const CROWD = 2000;
const shop = { type: 'domain', value: 'shop.example.com' };
const own = { type: 'ip', value: '192.0.2.10' };
const crowded = { type: 'ip', value: '203.0.113.9' };

let instance, analyst, stranger;

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst, stranger } = instance);
  const lines = Array.from({ length: CROWD }, (_, index) =>
    cofSpan(`site${index}.example.org`, crowded.value, '2023-01-01', '2023-02-01'),
  );
  lines.push(
    cofSpan(shop.value, own.value, '2024-01-01', '2024-01-31'),
    cofSpan(shop.value, crowded.value, '2024-03-01', '2024-03-31'),
  );
  await analyst.upload(lines.join(''));
});
afterAll(() => instance.stop());

const neighbours = (node, direction, more) =>
  analyst.call('POST /api/v1/graph/neighbours', {
    node,
    relation: 'resolution',
    direction,
    ...more,
  });

test('a node is counted by relation, within the time range', async () => {
  const count = async (range) =>
    (await analyst.call('POST /api/v1/graph/relations', { node: shop, ...range })).results;
  expect(await count()).toEqual([
    { relation: 'resolution', direction: 'out', count: 2 },
    { relation: 'part', direction: 'out', count: 1 },
  ]);
  expect((await count({ end: '2024-02-01' }))[0].count).toBe(1);
});

test('a widely shared neighbour is marked as common', async () => {
  expect((await neighbours(shop, 'out')).results).toMatchObject([
    { ...crowded, common: 'Shared by more than 500' },
    { ...own, common: null },
  ]);
});

test('a crowded node offers its newest few, and finds the rest by text', async () => {
  const { total, results } = await neighbours(crowded, 'in');
  expect([total, results.length, results[0].value]).toEqual([CROWD + 1, 20, shop.value]);
  const found = await neighbours(crowded, 'in', { filter: 'site1234' });
  expect(found).toMatchObject({ total: 1, results: [{ value: 'site1234.example.org' }] });
});

test('a server that presents a crowded certificate on two ports is one neighbour', async () => {
  const value = 'c'.repeat(64);
  const lines = Array.from({ length: CROWD }, (_, index) =>
    zeekSslLine(`2001:db8::${Math.floor(index / 2) + 1}`, {
      'id.resp_p': index % 2 ? 443 : 8443,
      cert_chain_fps: [value],
    }),
  );
  await analyst.upload(lines.join(''));
  const found = await neighbours({ type: 'certificate', value }, 'in', { relation: 'certificate' });
  expect([found.total, found.results.length]).toEqual([CROWD / 2, 20]);
});

test('a graph gets verdicts and every tie in the data that its reader may see', async () => {
  const classification = 'malicious';
  await analyst.call('POST /pt/v2/actions/classification', { query: shop.value, classification });
  const nodes = [shop, own, crowded, { type: 'cidr', value: '192.0.2.0/24' }];
  const ties = async (caller, range) => {
    const { edges } = await caller.call('POST /api/v1/graph', { nodes, ...range });
    return edges.map(({ from, to }) => `${from} ${to}`);
  };
  const inBlock = 'ip:192.0.2.10 cidr:192.0.2.0/24';

  const graph = await analyst.call('POST /api/v1/graph', { nodes });
  expect(graph.nodes.map((node) => node.classification)).toEqual([classification, '', '', '']);
  expect(graph.edges).toHaveLength(3);
  expect(await ties(analyst, { start: '2024-02-15' })).toEqual([
    inBlock,
    'domain:shop.example.com ip:203.0.113.9',
  ]);
  expect(await ties(stranger)).toEqual([inBlock]);
});

test('saving over a graph that has changed meanwhile is refused', async () => {
  const { guid: project } = await analyst.call('PUT /pt/v2/project', { name: 'Case' });
  const base = '/api/v1/projects/:project/graphs';
  const graph = { project, name: 'First', nodes: [{ ...shop, x: 1, y: 2 }] };
  const { id, version } = await analyst.call(`POST ${base}`, graph);
  await analyst.call(`PUT ${base}/:id`, { ...graph, id, version, name: 'Second' });

  const late = await analyst.request(`PUT ${base}/:id`, { ...graph, id, version, nodes: [] });
  expect(late.status).toBe(409);
  const stored = await analyst.call(`GET ${base}/:id`, { project, id });
  expect(stored).toMatchObject({ name: 'Second', nodes: graph.nodes });
  await analyst.call(`DELETE ${base}/:id`, { project, id });
  expect(await analyst.call(`GET ${base}`, { project })).toEqual({ results: [] });
});
