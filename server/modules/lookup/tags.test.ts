import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';

let instance;
beforeAll(async () => void (instance = await startInstance({ offline: true })));
afterAll(() => instance.stop());

const PYTHON = { 'x-riskiq-context': 'python/passivetotal/2.5.9/' };
const RENAMED = { 'x-riskiq-context': 'acme/triage/1.0/', 'user-agent': 'python-requests/2.32.3' };

test.each([
  ['the Python client', PYTHON, 'PUT', 'POST'],
  ['the Python client under a script’s name', RENAMED, 'PUT', 'POST'],
  ['another Python program', { 'user-agent': 'python-requests/2.32.3' }, 'POST', 'PUT'],
])('%s adds and sets a value’s tags with its own verbs', async (_, headers, adds, sets) => {
  const send = async (method, tags) =>
    (
      await instance.analyst.call(
        `${method} /v2/actions/tags`,
        { query: 'a.example', tags },
        { headers },
      )
    ).tags;
  expect(await send(sets, ['one'])).toEqual(['one']);
  expect(await send(adds, ['two'])).toEqual(['one', 'two']);
  expect(await send(sets, ['three'])).toEqual(['three']);
});

test('on a project the Python client adds with POST, as all others do', async () => {
  const { analyst } = instance;
  const { guid } = await analyst.call('PUT /v2/project', { name: 'Case', tags: ['one'] });
  const input = { project: guid, tags: ['two'] };
  expect((await analyst.call('POST /v2/project/tag', input, { headers: PYTHON })).tags).toEqual([
    'one',
    'two',
  ]);
});

test('a bulk tag tells which values gained it, so that it can be taken back from those alone', async () => {
  const [{ analyst }, tags] = [instance, ['seen']];
  await analyst.call('POST /pt/v2/actions/tags', { query: 'had.example', tags });
  const { added } = await analyst.call('POST /api/v1/tags', {
    queries: ['had.example', 'new.example'],
    tags,
  });
  expect(added).toEqual([{ tag: 'seen', queries: ['new.example'] }]);
  await analyst.call('DELETE /api/v1/tags', { queries: added[0].queries, tags });
  const { results } = await analyst.call('GET /pt/v2/actions/tags/search', { query: 'seen' });
  expect(results.map(({ focus }) => focus)).toEqual(['had.example']);
});
