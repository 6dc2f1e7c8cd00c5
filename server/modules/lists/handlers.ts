import { sql, type SqlBool } from 'kysely';
import { DEFAULT_RULE } from '#contract/routes/intel/list-rule.ts';
import type { listRoutes } from '#contract/routes/intel/lists.ts';
import { toIsoTime } from '#contract/time.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import { notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Call, Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { waitForList } from './admission.ts';
import { blockValue, placementOf, unblockValue } from './blocks.ts';
import { IS_HELD } from './building/publish.ts';
import { deleteList } from './delete-list.ts';
import { changeList, createList, editedRule, replaceSecret, setReleased } from './edit.ts';
import { changesOf, entriesOf } from './entries.ts';
import { findList, type List, selectLists } from './lists.ts';
import { OVERDUE_AT, readersOf } from './readers.ts';
import { toEntryRecord, toListRecord } from './records.ts';
import { dropRehearsal, readRehearsal, rehearsalOf, startRehearsal } from './rehearsals.ts';

/** An edit waits this long for its effect. A large list takes longer, and answers as it stands. */
const EDIT_WAIT_MS = 3000;

const IN_STATE = {
  listed: sql<SqlBool>`isListed`,
  held: sql<SqlBool>`${IS_HELD} and not isListed`,
  over: sql<SqlBool>`isOver and not isListed`,
  released: sql<SqlBool>`releasedBy is not null`,
};

function listOf({ services, caller, input }: Call<{ id: string }>): Promise<List> {
  return findList(services.workspace, caller, input.id);
}

async function whenApplied(services: Services, list: List): Promise<List> {
  const db = services.workspace;
  const stale = db.selectFrom('listStaleKeys').select('id').where('listId', '=', list.id).limit(1);
  const latest = () => findList(db, list, list.guid);
  await waitForList(
    services,
    await latest(),
    EDIT_WAIT_MS,
    async ({ isBuilt }) => isBuilt && !(await stale.executeTakeFirst()),
  );
  return latest();
}

async function afterEdit({ services, caller }: Call<object>, list: List) {
  return toListRecord(services, caller, await whenApplied(services, list));
}

async function release(call: Call<{ id: string; values: string[] }>, isReleased: boolean) {
  const list = await listOf(call);
  await setReleased(call.services.workspace, call.caller, list, call.input.values, isReleased);
  return afterEdit(call, list);
}

export const listHandlers: Handlers<typeof listRoutes> = {
  async 'GET /api/v1/lists'({ services, caller, input }) {
    const lists = await selectLists(services.workspace, { tenantId: caller.tenantId });
    const records = await Promise.all(lists.map((list) => toListRecord(services, caller, list)));
    return pageInMemory(records, input, ({ name }) => [name]);
  },

  'POST /api/v1/lists': async (call) =>
    afterEdit(call, await createList(call.services, call.caller, call.input)),

  'GET /api/v1/lists/:id': async (call) =>
    toListRecord(call.services, call.caller, await listOf(call)),

  async 'PUT /api/v1/lists/:id'(call) {
    const list = await listOf(call);
    await changeList(call.services, call.caller, list, call.input);
    return afterEdit(call, list);
  },

  async 'DELETE /api/v1/lists/:id'(call) {
    await deleteList(call.services.workspace, call.caller, await listOf(call));
    return { success: true };
  },

  async 'POST /api/v1/lists/:id/secret'(call) {
    await replaceSecret(call.services, call.caller, await listOf(call));
    return toListRecord(call.services, call.caller, await listOf(call));
  },

  async 'GET /api/v1/lists/:id/entries'(call) {
    const { state, type, filter, sort, order, page, size } = call.input;
    let entries = entriesOf(call.services.workspace, (await listOf(call)).id).where(
      IN_STATE[state],
    );
    if (type) entries = entries.where('type', '=', type);
    if (filter) entries = entries.where(contains('value', filter));
    const sorted = sort === 'reportedAt' ? entries.orderBy(sort, order) : entries;
    const rows = await sorted
      .selectAll()
      .orderBy('key', order)
      .orderBy('value', order)
      .limit(size)
      .offset(page * size)
      .execute();
    return { total: await countRows(entries), results: rows.map(toEntryRecord) };
  },

  'POST /api/v1/lists/:id/releases': (call) => release(call, true),
  'DELETE /api/v1/lists/:id/releases': (call) => release(call, false),

  async 'GET /api/v1/lists/:id/history'(call) {
    const { event, filter, order, page, size } = call.input;
    const { id, historySize } = await listOf(call);
    let changes = changesOf(call.services.workspace, id);
    if (event) changes = changes.where('event', '=', event);
    if (filter) changes = changes.where(contains('value', filter));
    const rows = await changes
      .selectAll()
      .orderBy('position', order)
      .limit(size)
      .offset(page * size)
      .execute();
    const results = rows.map((row) => ({ ...row, id: row.position, at: toIsoTime(row.at) }));
    return { total: event || filter ? await countRows(changes) : historySize, results };
  },

  async 'GET /api/v1/lists/:id/readers'(call) {
    const readers = readersOf(call.services.workspace, (await listOf(call)).id);
    const rows = await readers.selectAll().select(OVERDUE_AT.as('overdueAt')).execute();
    const records = rows.map((row) => ({
      ...row,
      lastAt: toIsoTime(row.lastAt),
      stopped: (row.overdueAt ?? Infinity) < Date.now(),
    }));
    return pageInMemory(records, call.input, ({ address, agent, format }) => [
      address,
      agent,
      format,
    ]);
  },

  async 'DELETE /api/v1/lists/:id/readers/:reader'(call) {
    const reader = { listId: (await listOf(call)).id, id: call.input.reader };
    const { numDeletedRows } = await call.services.workspace
      .deleteFrom('listReaders')
      .where((where) => where.and(reader))
      .executeTakeFirst();
    if (numDeletedRows === 0n) throw notFound(`The reader ${reader.id}`);
    return { success: true };
  },

  'GET /api/v1/lists/:id/rehearsal': async (call) => rehearsalOf(call.services, await listOf(call)),

  async 'POST /api/v1/rehearsals'({ services, caller, input }) {
    const db = services.workspace;
    const list = input.list === undefined ? null : await findList(db, caller, input.list);
    const rule = await editedRule(services, caller, list?.rule ?? DEFAULT_RULE, input);
    if (input.replaces !== undefined) await dropRehearsal(db, caller.tenantId, input.replaces);
    return startRehearsal(db, { tenantId: caller.tenantId, listId: list?.id ?? null, rule });
  },

  'GET /api/v1/rehearsals/:id': ({ services, caller, input }) =>
    readRehearsal(services.workspace, caller.tenantId, input.id),

  'GET /api/v1/blocks': ({ services, caller, input }) =>
    placementOf(services, caller.tenantId, input.value),

  async 'POST /api/v1/blocks'({ services, caller, input }) {
    const lists = await blockValue(services, caller, input);
    await Promise.all(lists.map((list) => whenApplied(services, list)));
    return placementOf(services, caller.tenantId, input.value);
  },

  async 'DELETE /api/v1/blocks'({ services, caller, input }) {
    const lists = await unblockValue(services.workspace, caller, input.value);
    await Promise.all(lists.map((list) => whenApplied(services, list)));
    return placementOf(services, caller.tenantId, input.value);
  },
};
