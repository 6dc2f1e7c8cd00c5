import { afterAll, beforeAll, expect, test } from 'vitest';
import { leases } from '#server/modules/intel/machines/machines.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { asks } from './sensor.fixture.ts';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const on = (day) => `2024-02-${day}T10:00:00.000Z`;

test('a match and its alert name each machine as of its own first contact', async () => {
  const user = await instance.addUser('a@team.example', 'admin', 'Team');
  const names = async (route, input) => {
    const { results } = await user.call(route, input);
    return results.map(({ namedMachines }) => namedMachines.map(({ name }) => name));
  };
  const matches = (filter) => names('GET /api/v1/matches', { filter });

  await user.upload(
    asks('10.0.0.7', 'c2.example', on(16)) + asks('10.0.0.8', 'c2.example', on(20)),
  );
  await user.upload('c2[.]example\n');
  await user.upload(
    leases('10.0.0.7', '00:00:5e:00:53:01', 'laptop', on(10)) +
      leases('10.0.0.7', '00:00:5e:00:53:02', 'phone', on(15)) +
      leases('10.0.0.7', '00:00:5e:00:53:03', 'printer', on(18)),
  );
  expect(await matches()).toEqual([['phone', null]]);

  const earlier = await user.upload(asks('10.0.0.7', 'c2.example', on(11)));
  expect(await matches('LAPTOP')).toEqual([['laptop', null]]);
  expect(await names('GET /api/v1/alerts', { filter: 'laptop' })).toEqual([['laptop', null]]);
  expect(await matches('printer')).toEqual([]);

  const label = { address: '10.0.0.7', at: on(11), label: 'Reception', owner: 'Front desk' };
  await user.call('PUT /api/v1/machines/:address', label);
  expect(await matches('front desk')).toEqual([['Reception', null]]);

  await user.call('DELETE /api/v1/imports/:id', { id: earlier.id });
  await instance.settled();
  expect(await matches()).toEqual([['phone', null]]);
});
