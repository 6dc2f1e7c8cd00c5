import { afterAll, beforeAll, expect, test } from 'vitest';
import { mispEvent, uuid } from '#server/importers/intel/intel.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

test('an article’s indicators sort by when they were last seen here, the unseen last', async () => {
  const { admin } = instance;
  const names = ['never', 'march', 'january', 'may'];
  await admin.upload(
    mispEvent(
      1,
      names.map((name) => ['domain', `${name}.example`]),
    ),
  );
  await admin.upload(
    asks('10.0.0.1', 'march.example', '2024-03-01T00:00:00Z') +
      asks('10.0.0.1', 'january.example', '2024-01-01T00:00:00Z') +
      asks('10.0.0.1', 'may.example', '2024-05-01T00:00:00Z'),
  );
  async function sorted(order) {
    const input = { guid: uuid(1), sort: 'seen', order };
    const { results } = await admin.call('GET /api/v1/articles/:guid/indicators', input);
    return results.map(({ value }) => value.replace('.example', ''));
  }
  expect(await sorted('desc')).toEqual(['may', 'march', 'january', 'never']);
  expect(await sorted('asc')).toEqual(['january', 'march', 'may', 'never']);
});
