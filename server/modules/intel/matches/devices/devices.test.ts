import { afterAll, beforeAll, expect, test } from 'vitest';
import { leases } from '#server/modules/intel/machines/machines.fixture.ts';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { startInstance } from '#testing/instance.ts';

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
  expect(await matches('LAPTOP')).toEqual([['laptop', 'phone', null]]);
  expect(await names('GET /api/v1/alerts', { filter: 'laptop' })).toEqual([[null, 'laptop']]);
  expect(await matches('printer')).toEqual([]);

  const label = { address: '10.0.0.7', at: on(11), label: 'Reception', owner: 'Front desk' };
  await user.call('PUT /api/v1/machines/:address', label);
  expect(await matches('front desk')).toEqual([['Reception', 'phone', null]]);

  await user.call('DELETE /api/v1/imports/:id', { id: earlier.id });
  await instance.settled();
  expect(await matches()).toEqual([['phone', null]]);
});

test('devices that held one address in turn are each a machine, if they made contact', async () => {
  const user = await instance.addUser('b@other.example', 'admin', 'Other');
  const contact = (day) => asks('10.0.0.7', 'c2.example', on(day));
  const lease = (name, day) => leases('10.0.0.7', `00:00:5e:00:53:${day}`, name, on(day));
  const titles = async () =>
    (await user.call('GET /api/v1/alerts')).results.map(({ title }) => title).sort();
  async function expectStory(...told) {
    const [{ id }] = (await user.call('GET /api/v1/matches')).results;
    const match = await user.call('GET /api/v1/matches/:id', { id });
    expect(match).toMatchObject({
      machines: ['10.0.0.7'],
      machineCount: told.length,
      namedMachines: told.map(([name, first]) => ({ name, firstSeen: on(first) })),
      story: told.map(([name, first, last]) => ({
        name,
        firstSeen: on(first),
        lastSeen: on(last),
      })),
      summary: expect.stringContaining(`seen on ${told.length} machine`),
    });
  }

  await user.upload(lease('laptop', 10) + lease('printer', 14) + lease('phone', 17));
  await user.upload([11, 12, 18, 21].map(contact).join(''));
  await user.upload('c2[.]example\n');
  await expectStory(['laptop', 11, 12], ['phone', 18, 21]);
  expect(await titles()).toEqual(['laptop (10.0.0.7) and phone (10.0.0.7) looked up c2.example']);

  const late = await user.upload(lease('tablet', 20));
  await user.upload(contact(15));
  await user.upload(contact(22));
  await expectStory(['laptop', 11, 12], ['printer', 15, 15], ['phone', 18, 18], ['tablet', 21, 22]);
  expect((await titles()).slice(1)).toEqual([
    'printer (10.0.0.7) looked up c2.example',
    'tablet (10.0.0.7) looked up c2.example',
  ]);

  expect((await user.call('GET /api/v1/alerts')).results).toContainEqual(
    expect.objectContaining({
      before: [],
      after: ['10.0.0.7'],
      namedMachines: [{ address: '10.0.0.7', name: 'printer', firstSeen: on(15) }],
    }),
  );

  await user.call('DELETE /api/v1/imports/:id', { id: late.id });
  await instance.settled();
  await expectStory(['laptop', 11, 12], ['printer', 15, 15], ['phone', 18, 22]);
  expect(await titles()).toHaveLength(2);
});
