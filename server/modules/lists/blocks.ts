// An analyst's block puts one value on lists, for a time, without a verdict on it.
import type { Placement } from '#contract/routes/intel/lists.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import { spanOf } from '#server/exports/cut-blocks.ts';
import { keysAbove, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import { loadJudgements } from '#server/modules/lookup/judgements.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { markStale } from './building/refresh.ts';
import { type Placed, placeText } from './building/team-input.ts';
import { entriesOf } from './entries.ts';
import { drawsOnEverything, findList, type List, selectLists } from './lists.ts';
import { isoOrNull, toEntryRecord } from './records.ts';
import type { Entry } from './tables.ts';

function listable({ text }: Value): Placed {
  const placed = placeText(text);
  if (!placed) throw invalid(`A list cannot hold ${text}.`, 'value');
  return placed;
}

async function isCleared(services: Services, tenantId: number, value: string): Promise<boolean> {
  const judgementOf = await loadJudgements(services, tenantId, [value]);
  return judgementOf(value).classification === 'non_malicious';
}

/** The value's own entry, or else the nearest listed one that covers it. */
async function entryFor(db: WorkspaceDb, list: List, { key, value }: Placed) {
  const rows = await entriesOf(db, list.id)
    .selectAll()
    .where(oneOf('key', [key, ...keysAbove(key, list.summary.prefixes)]))
    .where(({ or, eb }) => or([eb('value', '=', value), eb('type', 'in', ['domain', 'ip'])]))
    .orderBy('key', 'desc')
    .execute();
  const own = rows.find((row) => row.value === value);
  const { from, to } = rangeOfKey(key);
  const covers = (row: Entry): boolean => {
    const span = spanOf(row.value);
    return row.isListed === 1 && (!span || (span.from <= from && to <= span.to));
  };
  return own?.isListed ? own : (rows.find(covers) ?? own);
}

export async function placementOf(
  services: Services,
  tenantId: number,
  value: Value,
): Promise<Placement> {
  const db = services.workspace;
  const placed = placeText(value.text);
  const placement: Placement = { lists: [], blocks: [] };
  if (!placed || (await isCleared(services, tenantId, placed.value))) return placement;

  const lists = await selectLists(db, { tenantId });
  for (const list of lists) {
    const entry = await entryFor(db, list, placed);
    if (!entry) continue;
    placement.lists.push({ id: list.guid, name: list.name, entry: toEntryRecord(entry) });
  }
  const blocks = db
    .selectFrom('listBlocks')
    .where((where) => where.and({ tenantId, value: placed.value }));
  for (const { listId, expiresAt, ...block } of await blocks.selectAll().execute()) {
    if ((expiresAt ?? Infinity) <= Date.now()) continue;
    const list = lists.find(({ id }) => id === listId);
    const link = list ? { id: list.guid, name: list.name } : null;
    placement.blocks.push({ ...block, list: link, expiresAt: isoOrNull(expiresAt) });
  }
  return placement;
}

/** Returns the lists that it bears on. */
export async function blockValue(
  services: Services,
  actor: Actor,
  { expiresAt, note, ...input }: Parsed<'POST /api/v1/blocks'>,
): Promise<List[]> {
  const { tenantId } = actor;
  const { key, type, value } = listable(input.value);
  if (expiresAt !== undefined && expiresAt <= Date.now()) {
    throw invalid('The expiry is in the past.', 'expiresAt');
  }
  if (await isCleared(services, tenantId, value)) {
    throw conflict(`${value} is classified as non-malicious. Take that back to block it.`);
  }

  return services.workspace.transaction().execute(async (db) => {
    const chosen = input.list === undefined ? null : await findList(db, actor, input.list);
    const general = (await selectLists(db, { tenantId })).filter(({ rule }) =>
      drawsOnEverything(rule),
    );
    const lists = (chosen ? [chosen] : general).filter(
      ({ rule }) => rule.types.length === 0 || rule.types.includes(type),
    );
    if (lists.length === 0) {
      const which = chosen
        ? `"${chosen.name}" does not take`
        : 'No list that draws on everything takes';
      throw conflict(
        `${which} the type ${INDICATOR_LABELS[type]}, so nothing would be blocked.`,
        'list',
      );
    }

    const listId = chosen?.id ?? null;
    const earlier = db.deleteFrom('listBlocks').where((where) => where.and({ tenantId, value }));
    await earlier.where('listId', 'is', listId).execute();
    const block = {
      tenantId,
      listId,
      value,
      note,
      expiresAt,
      blockedBy: actor.username,
      blockedAt: Date.now(),
    };
    await db.insertInto('listBlocks').values(block).execute();
    const detail = expiresAt ? `Until ${toIsoTime(expiresAt)}` : 'No expiry';
    await audit(db, actor, { action: 'list.block', target: value, detail });
    for (const { id } of lists) await markStale(db, id, [key]);
    return lists;
  });
}

export function unblockValue(workspace: WorkspaceDb, actor: Actor, given: Value): Promise<List[]> {
  const { tenantId } = actor;
  const { key, value } = listable(given);
  return workspace.transaction().execute(async (db) => {
    await db
      .deleteFrom('listBlocks')
      .where((where) => where.and({ tenantId, value }))
      .execute();
    await audit(db, actor, { action: 'list.unblock', target: value });
    const lists = await selectLists(db, { tenantId });
    for (const { id } of lists) await markStale(db, id, [key]);
    return lists;
  });
}
