import { expect, onTestFinished, test } from 'vitest';
import { newTeam } from '#server/modules/lists/lists.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { invalidStix } from '#testing/stix-schemas.ts';

test('a TAXII page, with a revocation and a marking, is valid STIX', async () => {
  const instance = await startInstance({ offline: true });
  onTestFinished(instance.stop);
  const team = await newTeam(instance);
  const values = [
    'a.example',
    '192.0.2.0/24',
    '2001:db8::1',
    "http://b.example/it's",
    'a'.repeat(64),
  ];
  await team.report(values, { Tag: [{ name: 'tlp:amber+strict' }] });
  const { id } = await team.create({ maxTlp: 'red' });
  await instance.settled();
  await team.classify('a.example', 'non_malicious');
  await instance.settled();

  const page = JSON.parse(await team.admin.call(`GET /taxii2/lists/collections/${id}/objects/`));
  expect(page.objects).toHaveLength(6);
  expect(page.objects.at(-1).revoked).toBe(true);
  expect(invalidStix(page)).toEqual([]);
});
