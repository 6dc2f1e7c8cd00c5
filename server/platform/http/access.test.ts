import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createApiKey } from '#server/platform/auth/users.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { basic, clientOf } from '#testing/instance.ts';
import { SECRET, startPopulated } from '#testing/populated.ts';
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

/** Every row of the first tenant, in every table that has tenants, and all that its admin can read. */
async function firstTenantState() {
  const state = {};
  const db = instance.services.workspace;
  for (const { name, columns } of await db.introspection.getTables()) {
    const isUsage = /apiKeys|users|usage|history|searches/i.test(name);
    if (isUsage || !columns.some((column) => column.name === 'tenantId')) continue;
    state[name] = await db
      .selectFrom(name)
      .selectAll()
      .where('tenantId', '=', instance.admin.caller.tenantId)
      .execute();
  }
  for (const declared of reads) {
    const { status, text } = await send(instance.admin, declared);
    state[declared.key] = { status, holdsSecret: text.includes(SECRET) };
  }
  return state;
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
    const before = await firstTenantState();
    expect(before['GET /pt/v2/dns/passive'].holdsSecret).toBe(true);

    for (const declared of [...reads, ...writes]) {
      // Loading the demo is slow, and takes no input that could aim it elsewhere.
      if (declared.key === 'POST /api/v1/demo') continue;
      const { status, text } = await send(instance.stranger, declared);
      expect.soft(text.toLowerCase(), declared.key).not.toContain(SECRET);
      expect.soft(status, `${declared.key}: ${text.slice(0, 200)}`).toBeLessThan(500);
    }
    await instance.settled();
    expect(await firstTenantState()).toEqual(before);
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
