import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withSearchesStored } from '#server/modules/account/search-meter.ts';
import { createApiKey } from '#server/platform/auth/users.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { SECRET, startPopulated } from '#testing/populated.ts';
import { snapshotOutside } from '#testing/tenant-snapshot.ts';
import { declaredRoutes } from './contract-routes.ts';

const ADMITTED = {
  public: ['anonymous', 'sensor', 'viewer', 'analyst', 'admin', 'operator'],
  viewer: ['viewer', 'analyst', 'admin', 'operator'],
  analyst: ['analyst', 'admin', 'operator'],
  importer: ['sensor', 'analyst', 'admin', 'operator'],
  admin: ['admin', 'operator'],
  operator: ['operator'],
};

let instance;
let callers;
let examples;
let send;
const reads = declaredRoutes.filter(({ method }) => method === 'GET');
const writes = declaredRoutes.filter(({ method }) => method !== 'GET');
const guarded = declaredRoutes.filter(({ route }) => route.access !== 'public');

beforeAll(async () => {
  ({ instance, examples, send } = await startPopulated());
  const { tenantId } = instance.admin.caller;
  const source = await ensureSource(instance.services.workspace, {
    tenantId,
    name: 'edge',
    kind: 'sensor',
  });
  // Or the first edit that asks for a run, in any tenant, would note the new sensor.
  await requestCatchUp(instance.services.workspace);
  const { key } = await createApiKey(
    instance.services.workspace,
    { tenantId, sourceId: source.id },
    'edge',
  );
  callers = {
    ...instance,
    sensor: clientOf(instance.url, { authorization: basic('sensor', key) }),
  };
});
afterAll(() => instance.stop());

/** What the first tenant's admin gets from each route that reads. */
async function firstTenantReads() {
  const replies = {};
  for (const declared of reads) {
    const { status, text } = await send(instance.admin, declared);
    replies[declared.key] = { status, holdsSecret: text.includes(SECRET) };
  }
  return replies;
}

async function rowsOfOthers() {
  await withSearchesStored(instance.services);
  await instance.settled();
  return snapshotOutside(instance.dataDir, instance.stranger.caller.tenantId);
}

describe('every route of the contract', () => {
  test('has an example, unless it needs no input', () => {
    const lacking = guarded.filter(
      ({ key, route }) => !examples[key] && !route.input.safeParse({}).success,
    );
    expect(lacking.map(({ key }) => key)).toEqual([]);
  });

  test('that reads answers its example', async () => {
    for (const declared of reads.filter(({ route }) => route.access !== 'public')) {
      const { status, text } = await send(instance.operator, declared);
      expect.soft(status, `${declared.key}: ${text.slice(0, 200)}`).toBe(200);
    }
  });

  test('refuses each caller whom its rule does not admit', async () => {
    for (const declared of guarded) {
      for (const name of ADMITTED.public.filter(
        (each) => !ADMITTED[declared.route.access].includes(each),
      )) {
        const { status } = await send(callers[name], declared);
        expect.soft(status, `${name} on ${declared.key}`).toBe(name === 'anonymous' ? 401 : 403);
      }
    }
  });

  test('that writes refuses a foreign Origin, even with a key', async () => {
    for (const declared of writes) {
      const { status } = await send(instance.operator, declared, {
        headers: { origin: 'https://evil.example' },
      });
      expect.soft(status, declared.key).toBe(403);
    }
  });

  test('shows a second tenant nothing of the first, and lets it change nothing', async () => {
    const replies = await firstTenantReads();
    expect(replies['GET /pt/v2/dns/passive'].holdsSecret).toBe(true);
    let before = await rowsOfOthers();

    for (const declared of [...reads, ...writes]) {
      // Loading the demo is slow, and takes no input that could aim it elsewhere.
      if (declared.key === 'POST /api/v1/demo') continue;
      const { status, text } = await send(instance.stranger, declared);
      expect.soft(text.toLowerCase(), declared.key).not.toContain(SECRET);
      expect.soft(status, `${declared.key}: ${text.slice(0, 200)}`).toBeLessThan(500);
      if (declared.method === 'GET') continue;
      // After each write, or a later one that undoes it would hide it.
      const after = await rowsOfOthers();
      expect.soft(after, declared.key).toEqual(before);
      before = after;
    }
    expect(await firstTenantReads()).toEqual(replies);
  });

  test('admits each caller whom its rule names', async () => {
    for (const declared of guarded) {
      for (const name of ADMITTED[declared.route.access]) {
        // A body that cannot be read is refused after admission, so nothing is changed.
        const path = declared.path.replace(/:\w+/g, '1');
        const status =
          declared.method === 'GET'
            ? (await send(callers[name], declared)).status
            : (
                await callers[name].request(
                  `${declared.method} ${path}`,
                  { file: 'x'.repeat(300) },
                  { file: '{' },
                )
              ).status;
        expect.soft([200, 400, 404], `${name} on ${declared.key}`).toContain(status);
      }
    }
  });
});

describe('the snapshot of other tenants’ rows', () => {
  const run = (statement) => sql.raw(statement).execute(instance.services.workspace);

  beforeAll(() =>
    run(`create table laterPins (
      projectId integer references projects, userId integer references users)`),
  );

  test.each([
    ['an edited note', `update projectNotes set text = 'edited'`],
    ['a changed role', `update users set role = 'analyst' where role = 'viewer'`],
    ['a revoked key', `delete from apiKeys where name = 'edge'`],
    [
      'a stranger’s row on our project, in a table that was added later',
      `insert into laterPins select projects.id, users.id from projects, users
       where projects.tenantId = 1 and email = 'admin@other.example'`,
    ],
  ])('shows %s', async (_, statement) => {
    const before = await rowsOfOthers();
    await run(statement);
    expect(await rowsOfOthers()).not.toEqual(before);
  });
});
