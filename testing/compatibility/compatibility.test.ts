import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { openApiDocument } from '#server/platform/http/openapi.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { breakingChanges } from './breaking-changes.ts';
import { openFirstRelease } from './first-release.ts';
import { filesOf, openRelease, recordedVersions } from './releases.ts';

const load = (path) => JSON.parse(gunzipSync(readFileSync(path)));
const current = openApiDocument('http://spoor.example');

test.each(recordedVersions)('the data folder of %s opens whole', async (version) => {
  const { data, answers } = filesOf(version);
  const { recordedAt, questions, expected } = load(answers);
  // Answers such as "seen this week" hold only on the day on which they were recorded.
  vi.useFakeTimers({ toFake: ['Date'], now: recordedAt, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const open = version === '0.1.0' ? openFirstRelease : openRelease;
  expect(await open(data, scratchFolder(), questions, expected)).toMatchObject(expected);
});

test.each(recordedVersions)('the API breaks no client of %s', (version) => {
  expect(breakingChanges(load(filesOf(version).openApi), current)).toEqual([]);
});

test('the API does not break a client of itself, and does by dropping or guarding a route', () => {
  expect(breakingChanges(current, current)).toEqual([]);
  const changed = structuredClone(current);
  delete changed.paths['/api/v1/formats'];
  changed.paths['/api/v1/sources'].get['x-access'] = 'admin';
  changed.paths['/api/v1/sources'].get.parameters.push({ name: 'x', required: true, schema: {} });
  expect(breakingChanges(current, changed)).toEqual([
    'GET /api/v1/formats: is gone',
    'GET /api/v1/sources: now needs admin access',
    'GET /api/v1/sources: parameters.x is now required',
  ]);
});

function documentWith(side, shape) {
  const schema = z.toJSONSchema(z.object(shape), { io: side === 'body' ? 'input' : 'output' });
  const content = { 'application/json': { schema } };
  const post =
    side === 'body'
      ? { requestBody: { content }, responses: { 200: {} } }
      : { responses: { 200: { content } } };
  return { paths: { '/a': { post } } };
}

const text = z.string();
const listOf = (shape) => z.array(z.object(shape)).nullable();

test.each([
  ['body', { a: text }, { a: text, b: text.optional() }, null],
  ['body', { a: z.int().max(5) }, { a: z.number().nullable().optional() }, null],
  ['body', { a: text }, {}, 'body.a is gone'],
  ['body', { a: text.optional() }, { a: text }, 'body.a is now required'],
  ['body', { a: text.nullable() }, { a: text }, 'body.a no longer accepts null'],
  ['body', { a: z.enum(['x', 'y']) }, { a: z.enum(['x']) }, 'body.a no longer accepts y'],
  ['body', { a: text }, { a: text.max(9) }, 'body.a has a stricter maxLength'],
  ['reply', { a: text.nullable() }, { a: text, b: text }, null],
  ['reply', { a: z.enum(['x']) }, { a: z.enum(['x', 'y']) }, null],
  ['reply', { a: z.enum(['x']) }, { a: z.enum(['y']) }, 'reply.a is no longer ever x'],
  ['reply', { a: listOf({ b: text }) }, { a: listOf({}) }, 'reply.a[].b is gone'],
  ['reply', { a: text }, { a: text.optional() }, 'reply.a may now be missing'],
  ['reply', { a: text }, { a: text.nullable() }, 'reply.a may now be null'],
  ['reply', { a: z.int() }, { a: z.number() }, 'reply.a may now be number'],
])('change %# of a %s is judged rightly', (side, before, now, problem) => {
  const found = breakingChanges(documentWith(side, before), documentWith(side, now));
  expect(found).toEqual(problem ? [`POST /a: ${problem}`] : []);
});
