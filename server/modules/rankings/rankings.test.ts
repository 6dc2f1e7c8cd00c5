import { afterAll, beforeAll, expect, test } from 'vitest';
import { tranco } from '#server/importers/hosts/tranco.ts';
import { openFile } from '#server/store/ingest/content.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const rankOf = async (query) =>
  (await instance.viewer.call('GET /api/v1/popularity', { query })).rank;

test('a newer list moves ranks, drops who has left it, and shows on a domain asset', async () => {
  const { admin } = instance;
  await admin.upload('1,first.example\n2,left.example\n3,rising.example\n', { file: 'top-1m.csv' });
  await admin.upload('rank,domain\r\n1,first.example\r\n2,rising.example\r\n', {
    file: 'tranco_X5Y7N.csv',
  });
  const ranks = await Promise.all(['first.example', 'rising.example', 'left.example'].map(rankOf));
  expect(ranks).toEqual([1, 2, null]);

  await admin.call('POST /api/v1/inventory/seeds', { values: ['rising.example'] });
  await instance.settled();
  const { asset } = await admin.call('GET /v1/globalinventory/assets/:type', {
    type: 'DOMAIN',
    name: 'rising.example',
  });
  expect(asset.rankingInfos).toMatchObject([{ rank: 2, current: true }]);
});

test('a short numbered list of names is not taken for a ranking', async () => {
  const bytes = Buffer.from('1,bad.example\n2,worse.example\n');
  expect(tranco.detect((await openFile({ name: 'iocs.csv', bytes })).head)).toBe(false);
});
