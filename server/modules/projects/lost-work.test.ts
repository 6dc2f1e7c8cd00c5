import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { deleteProject } from './delete-project.ts';

let instance, analyst, admin;
beforeAll(async () => {
  instance = await startInstance({ offline: true });
  ({ analyst, admin } = instance);
});
afterAll(() => instance.stop());

const newProject = async () => (await analyst.call('PUT /pt/v2/project', { name: 'Case' })).guid;

test('of two people who edit a description, the later is refused and told what is stored', async () => {
  const project = await newProject();
  const edit = (who, change, previous) =>
    who.request('POST /pt/v2/project', { project, ...change, previous });
  await edit(analyst, { description: 'First' }, { description: '' });
  expect(await edit(admin, { description: 'Second' }, { description: '' })).toMatchObject({
    status: 409,
    body: { current: { description: 'First' } },
  });
  const renamed = await edit(admin, { name: 'Heron' }, { name: 'Case' });
  expect(renamed.body).toMatchObject({ name: 'Heron', description: 'First' });
});

test('a note is not overwritten from a stale tab', async () => {
  const [project, notes] = [await newProject(), '/api/v1/projects/:project/notes'];
  const { id } = await analyst.call(`POST ${notes}`, { project, text: 'Old' });
  const edit = (text) =>
    analyst.request(`PUT ${notes}/:id`, { project, id, text, previous: { text: 'Old' } });
  expect([(await edit('First')).status, (await edit('Second')).status]).toEqual([200, 409]);
  expect((await analyst.call(`GET ${notes}`, { project })).results[0].text).toBe('First');
});

test('a large project whose deletion is cut off is gone, not half there', async () => {
  const [project, db] = [await newProject(), instance.services.workspace];
  const artifacts = Array.from({ length: 1001 }, (_, n) => ({ project, query: `h${n}.example` }));
  await analyst.call('PUT /pt/v2/artifact/bulk', { artifacts });
  const stored = () => db.selectFrom('artifacts').select('id').execute();

  // Only the request's own transaction runs, as when the server is killed right after it.
  await db.transaction().execute(async (each) => {
    await deleteProject(each, analyst.caller, project);
    await each
      .updateTable('jobs')
      .set({ runAt: Date.now() + 3_600_000 })
      .where('name', '=', 'purge-projects')
      .execute();
  });
  expect(await stored()).toHaveLength(1001);
  expect((await analyst.request('GET /pt/v2/project', { project })).status).toBe(404);
  expect((await analyst.call('GET /pt/v2/artifact')).artifacts).toEqual([]);

  await db.updateTable('jobs').set({ runAt: 0 }).where('name', '=', 'purge-projects').execute();
  await instance.settled();
  expect(await stored()).toEqual([]);
  expect(
    await db.selectFrom('projects').select('id').where('guid', '=', project).execute(),
  ).toEqual([]);
});
