import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXPORT_FORMATS } from '#contract/terms/exports.ts';
import { startInstance } from '#testing/instance.ts';

const BASE = '/api/v1/projects/:project';
const STIX_RED = 'marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed';
let instance, analyst, stranger;
beforeAll(async () => {
  instance = await startInstance({ offline: true });
  ({ analyst, stranger } = instance);
});
afterAll(() => instance.stop());

const newProject = async (visibility) =>
  (await analyst.call('PUT /pt/v2/project', { name: 'Case', visibility })).guid;
const add = (project, query, fields = {}) =>
  analyst.call('PUT /pt/v2/artifact', { project, query, ...fields });
const report = (value, tlp) =>
  analyst.call('POST /api/v1/articles', {
    title: 'Report',
    tlp,
    indicators: [{ type: 'domain', value }],
  });
const shown = async (who, project) =>
  (await who.call(`GET ${BASE}/artifacts`, { project })).results.map(({ query, tlp }) => [
    query,
    tlp,
  ]);

test('another organization finds no trace of an amber value in a public project', async () => {
  const [project, query] = [await newProject('public'), 'secret.example'];
  await report(query, 'amber');
  const found = { context: 'The secret report', origin: `/lookup/${query}` };
  const { guid: artifact } = await add(project, 'Secret[.]example', { ...found, tags: ['secret'] });
  await add(project, 'open.example', found);
  await analyst.call(`POST ${BASE}/notes`, { project, text: 'TLP:RED The secret is out' });
  const nodes = [{ type: 'domain', value: query, x: 0, y: 0 }];
  const { id, tlp } = await analyst.call(`POST ${BASE}/graphs`, { project, name: query, nodes });
  expect(tlp).toBe('amber');

  const reads = [
    ...['artifacts', 'artifact-tags', 'notes', 'graphs'].map((part) => [`GET ${BASE}/${part}`, {}]),
    ...EXPORT_FORMATS.map((format) => [`GET ${BASE}/export`, { format }]),
    ['GET /pt/v2/artifact', {}],
    ['GET /api/v1/artifacts', { tag: 'secret' }],
  ];
  for (const [route, input] of reads) {
    const read = async (who) => JSON.stringify(await who.call(route, { project, ...input }));
    expect(await read(analyst), route).toContain('secret');
    expect(await read(stranger), route).not.toContain('secret');
  }
  expect((await stranger.request('GET /pt/v2/artifact', { artifact })).status).toBe(404);
  expect((await stranger.request(`GET ${BASE}/graphs/:id`, { project, id })).status).toBe(404);
  expect((await stranger.call('GET /api/v1/projects', { holding: query })).total).toBe(0);
  expect((await stranger.call(`GET ${BASE}/artifacts`, { project, filter: 'secret' })).total).toBe(
    0,
  );
  expect(await stranger.call(`GET ${BASE}`, { project })).toMatchObject({
    artifacts: 1,
    notes: 0,
    types: [{ type: 'domain', count: 1 }],
  });
});

test('every export carries a marking, whatever was asked for, after its article is gone', async () => {
  const project = await newProject('private');
  const { guid } = await report('kept.example', 'red');
  await add(project, 'kept.example');
  await analyst.call('DELETE /api/v1/articles/:guid', { guid });
  for (const format of EXPORT_FORMATS) {
    const { text } = await analyst.request(`GET ${BASE}/export`, { project, format, tlp: 'clear' });
    expect(text, format).toMatch(format === 'stix' ? STIX_RED : /tlp"?: ?"?red/i);
  }
});

test('a marking that was given by hand follows the value to other projects and graphs', async () => {
  await add(await newProject('private'), 'pasted.example', { tlp: 'amber' });
  const project = await newProject('public');
  await add(project, 'pasted.example');
  await add(project, 'shared.example', { tlp: 'green' });
  expect(await shown(stranger, project)).toEqual([['shared.example', 'green']]);
  const nodes = [{ type: 'domain', value: 'pasted.example' }];
  expect((await analyst.call('POST /api/v1/graph', { nodes })).nodes[0].tlp).toBe('amber');
});

test('a marking that arrives later applies, in a public project and in one made public', async () => {
  const [open, closed] = [await newProject('public'), await newProject('private')];
  for (const project of [open, closed]) await add(project, 'late.example');
  expect(await shown(stranger, open)).toEqual([['late.example', null]]);
  await report('late.example', 'red');
  await instance.settled();
  expect(await shown(analyst, closed)).toEqual([['late.example', 'red']]);
  await analyst.call('POST /pt/v2/project', { project: closed, visibility: 'public' });
  expect([await shown(stranger, open), await shown(stranger, closed)]).toEqual([[], []]);
});
