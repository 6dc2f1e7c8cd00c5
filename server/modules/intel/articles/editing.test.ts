import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { galaxy, uuid } from '#server/importers/intel/intel.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { ownMarkingsMigration } from './marking-migration.ts';

let instance, analyst;
beforeAll(async () => {
  instance = await startInstance({ offline: true });
  ({ analyst } = instance);
});
afterAll(() => instance.stop());

const write = async (fields) =>
  (await analyst.call('POST /api/v1/articles', { title: 'Report', ...fields })).guid;
const read = (guid) => analyst.call('GET /pt/v2/articles/:guid', { guid });
const edit = (guid, fields) =>
  analyst.request('PUT /api/v1/articles/:guid', { guid, title: 'Report', ...fields });

test('the indicators of an edited text follow the text, and earlier choices stand', async () => {
  const article = await write({
    summary: 'stays[.]example, notevil[.]example and refused[.]example',
    indicators: ['stays', 'notevil', 'scripted'].map((name) => ({
      type: 'domain',
      value: `${name}.example`,
    })),
  });
  const text = 'stays[.]example, evil[.]example and refused[.]example';
  const { results } = await analyst.call('POST /api/v1/articles/extract', { article, text });
  expect(Object.fromEntries(results.map(({ value, doubt }) => [value, doubt]))).toEqual({
    'stays.example': null,
    'scripted.example': null,
    'evil.example': null,
    'refused.example': 'Left out before',
  });
});

test('a stricter marking in the text wins, also in what was stored before', async () => {
  const guid = await write({ summary: 'TLP:GREEN', tlp: 'green' });
  await edit(guid, { summary: 'TLP: RED', tlp: 'green' });
  expect((await read(guid)).tlp).toBe('red');

  const { reference } = instance.services;
  await reference.updateTable('articles').set({ tlp: 'green' }).where('guid', '=', guid).execute();
  await sql.raw(ownMarkingsMigration.sql).execute(reference);
  expect((await read(guid)).tlp).toBe('red');
});

test('of two edits of one version, only one is saved', async () => {
  const guid = await write({});
  const previous = { version: (await read(guid)).version };
  const replies = await Promise.all(['A', 'B'].map((summary) => edit(guid, { summary, previous })));
  expect(replies.map(({ status }) => status).toSorted()).toEqual([200, 409]);
  expect((await read(guid)).summary).toBe(replies[0].status === 200 ? 'A' : 'B');
});

test('an alias that two actors share is refused with both names', async () => {
  const actor = (value, number) => ({
    value,
    uuid: uuid(number),
    meta: { synonyms: ['Grey Bird'] },
  });
  await analyst.upload(galaxy('threat-actor', [actor('Heron', 1), actor('Egret', 2)]));
  const { status, body } = await analyst.request('POST /api/v1/articles', {
    title: 'Report',
    profiles: ['Grey Bird'],
  });
  expect(status).toBe(400);
  expect(body.fields.profiles).toMatch(/Egret and Heron|Heron and Egret/);
});
