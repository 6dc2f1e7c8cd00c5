import { sql } from 'kysely';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { eveReply } from '#testing/dns-lines.ts';
import { startInstance } from '#testing/instance.ts';
import { MOST_ROWS_ON_MAIN_THREAD as MOST } from './heavy-routes.ts';
import { Pool } from './pool.ts';

const BUSY = '192.0.2.1';
const names = Array.from({ length: MOST + 1 }, (_, index) => `h${index}.busy.example`);
let instance, moved, project;

beforeAll(async () => {
  instance = await startInstance({ threads: true, offline: true });
  await instance.analyst.upload(
    names.map((name) => eveReply('2024-03-01T10:00:00Z', [name, 'A', BUSY])).join('\n'),
  );
  project = (await instance.analyst.call('PUT /pt/v2/project', { name: 'Large' })).guid;
  moved = vi.spyOn(Pool.prototype, 'run');
});
afterEach(() => moved.mockClear());
afterAll(async () => {
  moved.mockRestore();
  await instance.stop();
});

const movedRoutes = () => moved.mock.calls.map(([, task, input]) => input.endpoint ?? task);

test('an unpaged list of a busy address leaves the main thread, and holds what its pages do', async () => {
  const route = 'GET /pt/v2/dns/passive';
  const pageOf = (page) => instance.viewer.call(route, { query: BUSY, page, size: MOST });
  const pages = [await pageOf(0), await pageOf(1)];
  expect((await instance.viewer.call(route, { query: names[0] })).totalRecords).toBe(1);

  const whole = await instance.viewer.call(route, { query: BUSY });
  expect(whole).toEqual({ ...pages[0], results: pages.flatMap(({ results }) => results) });
  expect(whole.results).toHaveLength(names.length);
  expect((await instance.stranger.call(route, { query: BUSY, size: 10_000 })).results).toEqual([]);
  expect(movedRoutes()).toEqual(['recordPage', 'recordPage', 'allRecords', route]);
});

test('the distinct answers and the subdomains of a busy value are streamed whole', async () => {
  const unique = await instance.viewer.call('GET /pt/v2/dns/passive/unique', { query: BUSY });
  expect(unique.results.toSorted()).toEqual(names.toSorted());
  expect(unique.frequency).toEqual(unique.results.map((name) => [name, 1]));
  const route = 'GET /pt/v2/enrichment/subdomains';
  const { subdomains } = await instance.viewer.call(route, { query: 'busy.example' });
  expect(subdomains.map((label) => `${label}.busy.example`)).toEqual(names.toSorted());
  expect(movedRoutes()).toEqual(['allRecords', 'allRecords']);

  const [{ value: output }] = moved.mock.settledResults;
  await expect.poll(() => output.text.fd, { message: 'the spool file is closed' }).toBe(-1);
});

test('a large bulk edit is made once, and its project lists and exports off the main thread', async () => {
  const { analyst } = instance;
  const artifacts = names.map((query) => ({ project, query }));
  const added = await analyst.call('PUT /pt/v2/artifact/bulk', { artifacts });
  expect(Object.values(added).filter(({ success }) => success)).toHaveLength(names.length);

  const listed = await analyst.call('GET /pt/v2/artifact', { project });
  expect(listed.artifacts.map(({ query }) => query)).toEqual(names);
  const route = 'GET /api/v1/projects/:project/export';
  const file = await analyst.request(route, { project, format: 'blocklist' });
  expect(file.text).toBe(`${names.join('\n')}\n`);
  expect(file.headers.get('content-disposition')).toBe('attachment; filename="large.txt"');
  expect(movedRoutes()).toEqual(['PUT /pt/v2/artifact/bulk', 'GET /pt/v2/artifact', route]);
});

test('a refusal in the other thread reaches the caller whole', async () => {
  const route = 'GET /pt/v2/whois/search';
  const asked = { field: 'keyword', query: 'ab', size: 25 };
  const here = await instance.viewer.request(route, asked);
  const there = await instance.viewer.request(route, { ...asked, size: 10_000 });
  expect(movedRoutes()).toEqual([route]);
  expect(there).toMatchObject({ status: 400, body: here.body });
  expect(there.body.fields).toHaveProperty('query');
});

test('a large project is deleted whole, only by those who may, and never unaudited', async () => {
  const { analyst, viewer } = instance;
  const { guid } = await analyst.call('PUT /pt/v2/project', { name: 'Doomed' });
  const artifacts = names.map((query) => ({ project: guid, query }));
  await analyst.call('PUT /pt/v2/artifact/bulk', { artifacts });
  const colleague = await instance.addUser('colleague@acme.example', 'analyst');
  const held = async () =>
    (await viewer.call('GET /api/v1/projects/:project', { project: guid })).artifacts;

  expect((await colleague.request('DELETE /pt/v2/project', { project: guid })).status).toBe(403);
  expect(await held()).toBe(names.length);

  const db = instance.services.workspace;
  const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
  await sql`create trigger noAudit before insert on audit begin select raise(fail, 'refused'); end`.execute(
    db,
  );
  expect((await analyst.request('DELETE /pt/v2/project', { project: guid })).status).toBe(500);
  await sql`drop trigger noAudit`.execute(db);
  quiet.mockRestore();
  expect(await held()).toBe(names.length);

  await analyst.call('DELETE /pt/v2/project', { project: guid });
  expect((await viewer.request('GET /pt/v2/project', { project: guid })).status).toBe(404);
});
