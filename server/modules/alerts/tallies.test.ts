import { afterAll, beforeAll, expect, test } from 'vitest';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { cofLine, watch } from './alerts.fixture.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const LISTINGS = [{}, { state: 'new' }, { kind: 'match' }, { state: 'new', subscribed: true }];

async function totalsOf(reader) {
  const totals = [];
  for (const listing of LISTINGS) {
    const { total, results } = await reader.call('GET /api/v1/alerts', listing);
    expect(results).toHaveLength(total);
    totals.push(total);
  }
  return totals;
}

test('the count of alerts follows decisions, an undo and a deleted project, for each reader', async () => {
  const { admin, analyst, stranger } = instance;
  const own = await watch(instance, analyst, ['own.example'], { visibility: 'analyst' });
  await analyst.upload(cofLine('own.example', 'A', '192.0.2.1'));
  await admin.upload('c2[.]example\nlate[.]example\n');
  await admin.upload(asks('10.0.0.1', 'c2.example'));
  const late = await admin.upload(asks('10.0.0.2', 'late.example'));
  await instance.settled();
  expect(await totalsOf(analyst)).toEqual([3, 3, 2, 3]);
  expect(await totalsOf(admin)).toEqual([2, 2, 2, 2]);
  expect(await totalsOf(stranger)).toEqual([0, 0, 0, 0]);

  const ids = (await own.alerts()).map(({ id }) => id);
  await analyst.call('POST /api/v1/alerts/state', { ids, state: 'dismissed' });
  expect(await totalsOf(analyst)).toEqual([3, 2, 2, 2]);

  await admin.call('DELETE /api/v1/imports/:id', { id: late.id });
  await instance.settled();
  expect(await totalsOf(analyst)).toEqual([2, 1, 1, 1]);

  await analyst.call('DELETE /pt/v2/project', { project: own.guid });
  expect(await totalsOf(analyst)).toEqual([1, 1, 1, 1]);
});
