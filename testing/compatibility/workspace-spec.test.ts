import { afterAll, beforeAll, expect, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { checkReply } from './check-reply.ts';
import * as is from './shapes.ts';

let instance;
beforeAll(async () => (instance = await startInstance()));
afterAll(() => instance.stop());

const check = (route, body, shape) => checkReply(instance, route, body, shape);

test.each(['brand', 'organization', 'tag'])('/v0/workspace/%s/', async (collection) => {
  const path = `/v0/workspace/${collection}/`;
  const items = (item) => ({
    [`${collection}s`]: [collection === 'tag' ? { type: 'EVENT', ...item } : item],
  });
  const listed = [{ id: is.integer, name: is.text, status: 'ACTIVE' }];
  await check(`POST ${path}`, items({ name: 'First', color: 'dark gray' }), listed);
  const [{ id }] = await check(
    `PUT ${path}`,
    items({ name: 'First', changedName: 'Second' }),
    listed,
  );
  expect(await check(`GET ${path}`, undefined, listed)).toContainEqual(
    expect.objectContaining({ id, name: 'Second' }),
  );
  await check(`DELETE ${path}`, { [`${collection}s`]: [{ id }] }, [{ id }]);
});
