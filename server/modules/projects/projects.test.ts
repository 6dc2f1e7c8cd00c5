import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

let instance, admin, analyst, viewer, stranger, colleague;

beforeAll(async () => {
  instance = await startInstance();
  ({ admin, analyst, viewer, stranger } = instance);
  colleague = await instance.addUser('colleague@acme.example', 'analyst');
});
afterAll(() => instance.stop());

const create = (name, fields = {}) => analyst.call('PUT /pt/v2/project', { name, ...fields });
const statusOf = async (caller, route, input) => (await caller.request(route, input)).status;

describe('a project', () => {
  test('has the record of the spec, and takes its owner from the caller', async () => {
    const fields = { visibility: 'public', description: 'Why', tags: ['b', 'a'] };
    const project = await create('Record', { ...fields, owner: 'Other', organization: 'Other' });
    const query = `?project=${project.guid}`;
    expect(project).toEqual({
      ...fields,
      guid: expect.stringMatching(/^[0-9a-f-]{36}$/),
      name: 'Record',
      tags: ['a', 'b'],
      featured: false,
      active: true,
      owner: 'Acme',
      organization: 'Acme',
      creator: analyst.email,
      subscribers: [analyst.email],
      collaborators: [],
      created: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}$/),
      link: null,
      can_edit: true,
      links: {
        self: `/v2/project${query}`,
        tag: `/v2/project/tag${query}`,
        artifact: `/v2/artifact${query}`,
      },
      success: true,
    });
    const legacy = await analyst.call('GET /v2/project', { guid: project.guid });
    expect(legacy.created).toBe(`${project.created}+00:00`);
    expect(legacy.results).toHaveLength(1);
  });

  test('is found by each filter', async () => {
    await create('Starred', { featured: true, visibility: 'analyst', tags: ['rare'] });
    const names = async (route, input) =>
      (await analyst.call(route, input)).results.map(({ name }) => name);
    for (const filter of [{ featured: 'True' }, { owner: 'me', visibility: 'analyst' }]) {
      expect(await names('GET /pt/v2/project', filter)).toEqual(['Starred']);
    }
    expect(await names('GET /api/v1/projects', { tag: 'rare' })).toEqual(['Starred']);
    expect(await names('GET /pt/v2/project', { owner: 'Other' })).toEqual([]);
  });

  test('has its tags added by POST, replaced by PUT and removed by DELETE', async () => {
    const { guid: project } = await create('Tagged', { tags: ['a'] });
    const after = async (method, tags) =>
      (await analyst.call(`${method} /pt/v2/project/tag`, { project, tags })).tags;
    expect(await after('POST', ['b'])).toEqual(['a', 'b']);
    expect(await after('PUT', ['b', 'c'])).toEqual(['b', 'c']);
    expect(await after('DELETE', ['b'])).toEqual(['c']);
    expect((await analyst.call('DELETE /pt/v2/project', { project })).tags).toEqual([]);
    expect(await statusOf(analyst, 'GET /pt/v2/project', { project })).toBe(404);
  });

  test('that is archived keeps its artifacts, refuses new ones and monitors nothing', async () => {
    const { guid: project } = await create('Old');
    const query = 'old.example';
    await analyst.call('PUT /pt/v2/artifact', { project, query, monitor: true });
    await analyst.call('POST /pt/v2/project', { project, active: false });
    expect(await statusOf(analyst, 'PUT /pt/v2/artifact', { project, query: 'a.example' })).toBe(
      409,
    );
    expect(await analyst.call('GET /pt/v2/actions/monitor', { query })).toEqual({ monitor: false });
    await analyst.call('POST /pt/v2/project', { project, active: true });
    expect(await analyst.call('GET /pt/v2/actions/monitor', { query })).toEqual({ monitor: true });

    const { results } = await viewer.call('GET /api/v1/projects/:project/activity', { project });
    expect(results.map(({ summary }) => summary)).toEqual([
      'Restored it',
      'Archived it',
      'Started monitoring old.example',
      'Added old.example',
      'Created the project',
    ]);
  });

  test('lets only its author rewrite a note', async () => {
    const { guid: project } = await create('Noted');
    const path = '/api/v1/projects/:project/notes';
    const { id } = await colleague.call(`POST ${path}`, { project, text: 'First' });
    expect(await statusOf(analyst, `PUT ${path}/:id`, { project, id, text: 'Mine' })).toBe(403);
    await colleague.call(`PUT ${path}/:id`, { project, id, text: 'Second' });
    expect((await viewer.call(`GET ${path}`, { project })).results).toMatchObject([
      { text: 'Second' },
    ]);
    await analyst.call(`DELETE ${path}/:id`, { project, id });
    expect((await viewer.call(`GET ${path}`, { project })).results).toEqual([]);
  });
});

describe('visibility', () => {
  test('hides a personal project from lists, search, exports and the audit log until it is shared', async () => {
    const { guid: project } = await create('Whisper', { visibility: 'analyst', tags: ['whisper'] });
    const query = 'whisper.example';
    const added = { project, query, monitor: true, tags: ['quiet'] };
    const { guid: artifact } = await analyst.call('PUT /pt/v2/artifact', added);
    const reads = [
      ['GET /pt/v2/project', {}],
      ['GET /pt/v2/artifact', {}],
      ['GET /pt/v2/artifact', { artifact }],
      ['GET /pt/v2/account/monitors', {}],
      ['GET /api/v1/projects', { holding: query }],
      ['GET /api/v1/project-facets', {}],
      ['GET /api/v1/artifacts', { tag: 'quiet' }],
      ['GET /api/v1/projects/:project/export', { project, format: 'csv' }],
    ];
    const sees = (caller) =>
      Promise.all(reads.map(async (read) => /whisper/i.test((await caller.request(...read)).text)));

    expect(await sees(analyst)).not.toContain(false);
    expect(await sees(admin)).not.toContain(true);
    expect((await admin.request('GET /api/v1/audit')).text).not.toMatch(/whisper/i);

    await analyst.call('POST /pt/v2/project', { project, collaborators: [colleague.email] });
    expect(await sees(colleague)).not.toContain(false);
    await colleague.call('POST /api/v1/projects/:project/subscription', {
      project,
      subscribed: true,
    });
    const unshared = await analyst.call('POST /pt/v2/project', { project, collaborators: [] });
    expect(unshared.subscribers).toEqual([analyst.email]);
    expect(await sees(colleague)).not.toContain(true);
  });

  test('lets another tenant read a public project, and no more', async () => {
    const { guid: project } = await create('Open', { visibility: 'public' });
    const { guid: artifact } = await analyst.call('PUT /pt/v2/artifact', {
      project,
      query: 'open.example',
    });
    expect(await stranger.call('GET /pt/v2/project', { project })).toMatchObject({
      can_edit: false,
      subscribers: [],
    });
    expect((await stranger.call('GET /pt/v2/artifact', { project })).artifacts).toHaveLength(1);
    expect((await stranger.call('GET /pt/v2/artifact')).artifacts).toEqual([]);
    for (const write of [
      ['POST /pt/v2/project', { project, name: 'Taken' }],
      ['DELETE /pt/v2/project', { project }],
      ['POST /pt/v2/project/tag', { project, tags: ['x'] }],
      ['PUT /pt/v2/artifact', { project, query: 'more.example' }],
      ['POST /pt/v2/artifact/tag', { artifact, tags: ['x'] }],
      ['DELETE /pt/v2/artifact', { artifact }],
      ['POST /api/v1/projects/:project/subscription', { project, subscribed: true }],
    ]) {
      expect.soft(await statusOf(stranger, ...write), write[0]).toBe(403);
    }
    expect(await statusOf(stranger, 'GET /api/v1/projects/:project/activity', { project })).toBe(
      403,
    );
  });

  test('names the organization to another tenant wherever it would name a person', async () => {
    const { guid: project } = await create('Credited', { visibility: 'public' });
    const { guid: artifact } = await analyst.call('PUT /pt/v2/artifact', {
      project,
      query: 'credited.example',
      tags: ['kit'],
    });
    await analyst.call('POST /api/v1/projects/:project/notes', { project, text: 'Seen' });
    const { id } = await analyst.call('POST /api/v1/projects/:project/graphs', {
      project,
      name: 'Map',
      nodes: [{ type: 'domain', value: 'credited.example', x: 0, y: 0 }],
    });
    for (const read of [
      ['GET /pt/v2/project', { project }],
      ['GET /api/v1/projects', {}],
      ['GET /api/v1/project-facets', {}],
      ['GET /pt/v2/artifact', { project }],
      ['GET /pt/v2/artifact/tag', { artifact }],
      ['GET /api/v1/artifacts', { tag: 'kit' }],
      ['GET /api/v1/projects/:project/artifacts', { project }],
      ['GET /api/v1/projects/:project/notes', { project }],
      ['GET /api/v1/projects/:project/graphs', { project }],
      ['GET /api/v1/projects/:project/graphs/:id', { project, id }],
      ['GET /api/v1/projects/:project/export', { project, format: 'csv' }],
    ]) {
      expect.soft((await analyst.request(...read)).text, read[0]).toContain(analyst.email);
      const { text } = await stranger.request(...read);
      expect.soft(text, read[0]).toContain('"Acme"');
      expect.soft(text, read[0]).not.toContain('@acme.example');
    }
    for (const guess of [{ creator: analyst.email }, { owner: analyst.email }]) {
      expect((await stranger.call('GET /pt/v2/project', guess)).results).toEqual([]);
      const found = await stranger.call('GET /pt/v2/artifact', { project, ...guess });
      expect(found.artifacts).toEqual([]);
    }
  });

  test('lets another tenant sort by no hidden creator', async () => {
    const { guid: project } = await create('Sorted', { visibility: 'public' });
    await colleague.call('PUT /pt/v2/artifact', { project, query: 'first.example' });
    await analyst.call('PUT /pt/v2/artifact', { project, query: 'second.example' });
    async function byCreator(reader) {
      const input = { project, sort: 'creator', order: 'asc' };
      const { results } = await reader.call('GET /api/v1/projects/:project/artifacts', input);
      return results.map(({ query }) => query);
    }
    expect(await byCreator(viewer)).toEqual(['second.example', 'first.example']);
    expect(await byCreator(stranger)).toEqual(['first.example', 'second.example']);
  });

  test('is for the creator or an admin to change, within the organization', async () => {
    const { guid: project } = await create('Shared');
    await colleague.call('POST /pt/v2/project', { project, name: 'Renamed' });
    expect(
      await statusOf(colleague, 'POST /pt/v2/project', { project, visibility: 'public' }),
    ).toBe(403);
    expect(await statusOf(colleague, 'DELETE /pt/v2/project', { project })).toBe(403);
    const outsider = await admin.request('POST /pt/v2/project', {
      project,
      collaborators: [stranger.email],
    });
    expect(outsider.body.message).toBe('admin@other.example is no member of Acme.');
  });
});
