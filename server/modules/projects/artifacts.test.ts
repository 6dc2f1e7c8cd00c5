import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

const SHA1 = '0a1b2c3d4e'.repeat(4);
const UNKNOWN = '00000000-0000-4000-8000-000000000000';
let instance, analyst, project;

beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
});
beforeEach(async () => {
  project = (await analyst.call('PUT /pt/v2/project', { name: 'Case' })).guid;
});
afterAll(() => instance.stop());

const add = (query, fields = {}) =>
  analyst.call('PUT /pt/v2/artifact', { project, query, ...fields });

describe('an artifact', () => {
  test.each([
    ['Evil[.]Example', null, 'evil.example', 'domain', true],
    ['*.evil.example', 'domain', '*.evil.example', 'wildcard', false],
    ['2001:DB8::0:1', null, '2001:db8::1', 'ip', true],
    ['hxxp://evil[.]example/a', null, 'http://evil.example/a', 'url', false],
    [SHA1.toUpperCase(), null, SHA1, 'certificate_sha1', true],
    [SHA1, 'hash_sha1', SHA1, 'hash_sha1', false],
    ['Larkspur', null, 'larkspur', 'pdns_keyword', true],
    [
      'Heron Ltd',
      'certificate_subjectorganizationname',
      'Heron Ltd',
      'certificate_subjectorganizationname',
      false,
    ],
  ])('%s sent as %s is stored as %s', async (sent, sentType, query, type, monitorable) => {
    expect(await add(sent, { type: sentType })).toMatchObject({
      query,
      type,
      monitorable,
      monitor: false,
    });
  });

  test('lists system tags before user tags, and who set each', async () => {
    await analyst.call('POST /pt/v2/actions/sinkhole', { query: '192.0.2.9', status: true });
    const { guid: artifact, global_tags } = await add('192.0.2.9', { tags: ['a'] });
    expect(global_tags).toEqual(['sinkhole', 'a']);
    const after = (method, tags) =>
      analyst.call(`${method} /pt/v2/artifact/tag`, { artifact, tags });
    expect((await after('POST', 'b')).tags).toEqual(['sinkhole', 'a', 'b']);
    expect((await after('PUT', ['b', '7'])).user_tags).toEqual(['7', 'b']);
    expect(await after('DELETE', ['7'])).toEqual({
      tags: ['sinkhole', 'b'],
      system_tags: ['sinkhole'],
      user_tags: ['b'],
      tag_meta: { b: { creator: analyst.email, created_at: expect.any(String) } },
      success: true,
    });
    expect((await after('PUT', [])).user_tags).toEqual([]);
  });

  test('keeps the tags of two people who add them at once', async () => {
    const { guid: artifact } = await add('both.example');
    await Promise.all([
      analyst.call('POST /pt/v2/artifact/tag', { artifact, tags: ['mine'] }),
      instance.admin.call('POST /pt/v2/artifact/tag', { artifact, tags: ['theirs'] }),
    ]);
    expect((await analyst.call('GET /pt/v2/artifact/tag', { artifact })).tags).toEqual([
      'mine',
      'theirs',
    ]);
  });

  test('that is added again keeps its guid and gains the tags', async () => {
    const first = await add('twice.example', { tags: ['a'], context: 'A report' });
    const second = await add('TWICE.example.', { tags: ['b'] });
    expect(second).toMatchObject({ guid: first.guid, user_tags: ['a', 'b'], context: 'A report' });
  });

  test('cannot have its query changed, or be monitored if it is a URL', async () => {
    const { guid: artifact } = await add('http://fixed.example/');
    const refusal = async (change) =>
      (await analyst.request('POST /pt/v2/artifact', { artifact, tags: ['lost'], ...change })).body
        .message;
    expect(await refusal({ query: 'other.example' })).toMatch(
      'query of "http://fixed.example/" cannot be changed',
    );
    expect(await refusal({ monitor: true })).toMatch('"http://fixed.example/" cannot be monitored');
    expect((await analyst.call('GET /pt/v2/artifact', { artifact })).user_tags).toEqual([]);
  });

  test('is a bare record or a 404 when asked for by project and query', async () => {
    await add('one.example');
    const one = await analyst.call('GET /pt/v2/artifact', { project, query: 'ONE.example' });
    expect(one).toMatchObject({ query: 'one.example' });
    expect(one).not.toHaveProperty('artifacts');
    expect(
      (await analyst.request('GET /pt/v2/artifact', { project, query: 'no.example' })).status,
    ).toBe(404);
    expect(await analyst.call('GET /pt/v2/artifact', { query: 'no.example' })).toEqual({
      artifacts: [],
      success: true,
    });
  });

  test('links only to a page of this instance as its origin', async () => {
    for (const [index, origin] of [
      '/lookup/a.example',
      '//a.example',
      '/\\a.example',
      'javascript:1',
    ].entries()) {
      await add(`host${index}.example`, { origin });
    }
    const { results } = await analyst.call('GET /api/v1/projects/:project/artifacts', {
      project,
      order: 'asc',
    });
    expect(results.map(({ origin }) => origin)).toEqual(['/lookup/a.example', '', '', '']);
  });
});

describe('a bulk call', () => {
  test('adds each item by itself', async () => {
    const answer = await analyst.call('PUT /pt/v2/artifact/bulk', {
      artifacts: [
        { project, query: 'good.example', tags: null, type: null },
        { project, query: 'not a value' },
        { project, query: 'typed.example', type: 'planet' },
        { project: UNKNOWN, query: 'lost.example' },
        { project },
      ],
    });
    const [guid] = Object.keys(answer);
    const failure = (text) => ({ success: false, error: expect.stringContaining(text) });
    expect(answer).toEqual({
      [guid]: expect.objectContaining({ guid, query: 'good.example', success: true }),
      "'not a value'": failure('"not a value" is not a valid'),
      "'typed.example'": failure('unknown type "planet"'),
      "'lost.example'": failure(`${UNKNOWN} was not found`),
      "'item 4'": failure('query: is required'),
    });
  });

  test('says which items the project held already', async () => {
    await add('held.example');
    const artifacts = ['held.example', 'new.example'].map((query) => ({ project, query }));
    const answer = await analyst.call('PUT /pt/v2/artifact/bulk', { artifacts });
    expect(Object.values(answer).map(({ added }) => added)).toEqual([false, true]);
  });

  test('changes each item by itself, and nothing of another tenant', async () => {
    const { guid } = await add('ours.example');
    const { stranger } = instance;
    const theirProject = await stranger.call('PUT /pt/v2/project', { name: 'Theirs' });
    const theirs = await stranger.call('PUT /pt/v2/artifact', {
      project: theirProject.guid,
      query: 'x.example',
    });
    const artifacts = [guid, theirs.guid].map((artifact) => ({
      artifact,
      monitor: 'true',
      tags: ['new'],
    }));
    expect(await analyst.call('POST /pt/v2/artifact/bulk', { artifacts })).toMatchObject({
      [guid]: { monitor: true, user_tags: ['new'], success: { tags: true, monitor: true } },
      [theirs.guid]: { success: false, error: `No artifact has the ID ${theirs.guid}.` },
    });
    expect(await stranger.call('GET /pt/v2/artifact', { artifact: theirs.guid })).toEqual(theirs);
  });

  test.each(['/pt/v2/account/artifact/bulk', '/v2/artifact/bulk'])(
    'deletes on %s, and quotes an unknown guid',
    async (path) => {
      const artifact = await add('gone.example', { tags: ['a'] });
      expect(await analyst.call(`DELETE ${path}`, { artifacts: [artifact.guid, UNKNOWN] })).toEqual(
        {
          [artifact.guid]: artifact,
          [`'${UNKNOWN}'`]: { success: false, error: `No artifact has the ID ${UNKNOWN}.` },
        },
      );
      expect((await analyst.call('GET /pt/v2/artifact', { project })).artifacts).toEqual([]);
    },
  );

  test('states its limit', async () => {
    const artifacts = Array.from({ length: 10_001 }, () => UNKNOWN);
    const { body } = await analyst.request('DELETE /pt/v2/artifact/bulk', { artifacts });
    expect(body.message).toBe('artifacts: holds more than 10,000 items; split the call');
  });
});

test('the table of artifacts sorts, filters and pages', async () => {
  await add('b.example', { monitor: true });
  await add('a_1.example', { tags: ['t'] });
  await add('192.0.2.1');
  await analyst.call('POST /pt/v2/actions/classification', {
    query: '192.0.2.1',
    classification: 'malicious',
  });
  const queries = async (input) =>
    (
      await analyst.call('GET /api/v1/projects/:project/artifacts', { project, ...input })
    ).results.map(({ query }) => query);
  expect(await queries({ sort: 'query', order: 'asc', size: 2, page: 1 })).toEqual(['b.example']);
  expect(await queries({ sort: 'monitor', size: 1 })).toEqual(['b.example']);
  expect(await queries({ filter: '_' })).toEqual(['a_1.example']);
  expect(await queries({ filter: 'b[.]example' })).toEqual(['b.example']);
  expect(await queries({ tag: 't' })).toEqual(['a_1.example']);
  expect(await queries({ type: 'ip' })).toEqual(['192.0.2.1']);
  expect(await queries({ classification: 'malicious' })).toEqual(['192.0.2.1']);
  expect(await queries({ classification: 'none', monitor: false })).toEqual(['a_1.example']);
});

test('monitoring a value switches it where it is held, or else in the project "Monitors"', async () => {
  const { guid: artifact } = await add('held.example', { tags: ['t'] });
  const set = (query, status) => analyst.call('POST /pt/v2/actions/monitor', { query, status });
  await set('held.example', true);
  await set('loose.example', true);
  expect((await analyst.call('GET /pt/v2/artifact', { artifact })).monitor).toBe(true);
  const holders = await analyst.call('GET /api/v1/projects', { holding: 'loose.example' });
  expect(holders.results).toMatchObject([{ name: 'Monitors' }]);

  await set('loose.example', false);
  const { monitors } = await instance.viewer.call('GET /pt/v2/account/monitors');
  expect(monitors).toContainEqual({ focus: 'held.example', tags: ['t'] });
  expect(monitors.map(({ focus }) => focus)).not.toContain('loose.example');
});
