import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { queueIfDue } from '#server/modules/lists/building/refresh.ts';
import { selectLists } from '#server/modules/lists/lists.ts';
import { declaredRoutes } from '#server/platform/http/contract-routes.ts';
import { startPopulated } from '#testing/populated.ts';

/** What any call may note, and what runs beside it. */
const NOT_EDITS = /^(?:search\w+|jobs|sqlite_\w+)$/;
const SYNCHRONOUS_FULL = 2;

test('an edit is synced with its audit entry, and is not stored without it', async () => {
  const { instance, send } = await startPopulated();
  onTestFinished(() => instance.stop());
  const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => quiet.mockRestore());
  const db = instance.services.workspace;
  expect((await sql`pragma synchronous`.execute(db)).rows).toEqual([
    { synchronous: SYNCHRONOUS_FULL },
  ]);

  const tables = (await db.introspection.getTables()).filter(({ name }) => !NOT_EDITS.test(name));
  async function stored() {
    await instance.settled();
    // Or a list would notice an earlier edit by the clock, during some later call.
    for (const list of await selectLists(db)) await queueIfDue(instance.services, list);
    await instance.settled();
    const rows = {};
    for (const { name } of tables) {
      const all = await db.selectFrom(name).selectAll().execute();
      rows[name] = JSON.stringify(all.map((row) => ({ ...row, lastUsedAt: 0, lastActiveAt: 0 })));
    }
    return rows;
  }
  await sql`create trigger noAudit before insert on audit begin select raise(fail, 'refused'); end`.execute(
    db,
  );

  let refused = 0;
  let before = await stored();
  for (const declared of declaredRoutes.filter(({ method }) => method !== 'GET')) {
    // Loading the demo is slow.
    if (declared.key === 'POST /api/v1/demo') continue;
    const { status } = await send(instance.operator, declared);
    const after = await stored();
    if (status === 500) {
      refused++;
      const changed = Object.keys(after).filter((name) => after[name] !== before[name]);
      expect.soft(changed, declared.key).toEqual([]);
    }
    before = after;
  }
  expect(refused).toBeGreaterThan(50);
});
