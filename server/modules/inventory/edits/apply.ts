import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import type { AssetState } from '#contract/terms/inventory.ts';
import { arrival, type Author, recordEvents } from '#server/modules/inventory/events.ts';
import { type Identity, idOf } from '#server/modules/inventory/identity.ts';
import { nextRevision, requestDiscovery } from '#server/modules/inventory/inventories.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { labelField } from '#server/modules/workspace/labels.ts';
import { bit, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { keyText } from '#server/records/keys.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import type { Edit, LabelEdit } from './properties.ts';

// Both edits here run inside their caller's transaction.

function logEvents(
  db: WorkspaceDb,
  author: Author,
  change: RawBuilder<unknown>,
  rows: RawBuilder<unknown>,
): Promise<unknown> {
  return sql`
    insert into assetEvents
      (tenantId, vendorId, assetId, type, name, changedBy, at, reason, measure, property, oldValue, newValue)
    select assets.tenantId, vendorId, assets.id, assets.type, assets.name,
      ${author.changedBy}, ${author.at}, ${author.reason ?? null}, ${change}
    from ${rows}
  `.execute(db);
}

async function logColumn(
  db: WorkspaceDb,
  author: Author,
  ids: number[],
  name: string,
  value: unknown,
): Promise<void> {
  const column = sql.ref(name);
  const measure =
    name === 'removedState'
      ? sql`case when ${column} is null then 'removed' when ${value} is null then 'added' else 'changed' end`
      : sql`'changed'`;
  const change = sql`${measure}, ${name}, ${column}, ${value === null ? null : String(value)}`;
  await logEvents(
    db,
    author,
    change,
    sql`assets where ${oneOf('id', ids)} and ${column} is not ${value}`,
  );
}

async function editLabels(
  db: WorkspaceDb,
  author: Author,
  ids: number[],
  { kind, action, labels }: LabelEdit,
): Promise<void> {
  const labelIds = labels.map(({ id }) => id);

  if (action !== 'ADD') {
    const given = oneOf('labelId', labelIds);
    const isOfKind = sql`${labelField('kind', 'labelId')} = ${kind}`;
    const unwanted = action === 'REMOVE' ? given : sql`${isOfKind} and not ${given}`;
    const carried = sql`assets cross join assetLabels on assetId = assets.id
      where ${oneOf('assets.id', ids)} and ${unwanted}`;
    await logEvents(
      db,
      author,
      sql`'changed', ${kind}, ${labelField('name', 'labelId')}, null`,
      carried,
    );
    await sql`delete from assetLabels where (assetId, labelId) in (select assetId, labelId from ${carried})`.execute(
      db,
    );
  }
  if (action === 'REMOVE') return;

  for (const { id, name } of labels) {
    const lacking = sql`assets where ${oneOf('assets.id', ids)}
      and not exists (select 1 from assetLabels where assetId = assets.id and labelId = ${id})`;
    await logEvents(db, author, sql`'changed', ${kind}, null, ${name}`, lacking);
    await sql`insert into assetLabels select assets.id, ${id} from ${lacking}`.execute(db);
  }
}

/** Only approved assets and contacts lead to others, so dismissing a candidate changes nothing else. */
async function bearsOnDiscovery(
  db: WorkspaceDb,
  ids: number[],
  state?: AssetState,
): Promise<boolean> {
  if (state === 'CONFIRMED') return true;
  const leading = db
    .selectFrom('assets')
    .select('id')
    .where(oneOf('id', ids))
    .where((where) => where.or({ state: 'CONFIRMED', type: 'CONTACT' }));
  return (await leading.limit(1).executeTakeFirst()) !== undefined;
}

/** Edits assets of one inventory and writes their history. A state set here is a decision that stands. */
export async function applyEdit(
  db: WorkspaceDb,
  scope: InventoryRef,
  author: Author,
  ids: number[],
  { columns, labels, decided }: Edit,
): Promise<void> {
  for (const [name, value] of Object.entries(columns)) {
    await logColumn(db, author, ids, name, value);
  }
  for (const edit of labels) await editLabels(db, author, ids, edit);
  // The order of fixes follows an asset's priority, and their owner its labels.
  if ('priority' in columns || labels.length > 0) await requestCatchUp(db);

  const decides = 'state' in columns || 'removedState' in columns || decided !== undefined;
  if (decides && (decided === false || (await bearsOnDiscovery(db, ids, columns.state)))) {
    await requestDiscovery(db, scope);
  }
  const decision = decides
    ? { decided: bit(decided ?? true), revision: await nextRevision(db) }
    : {};
  await db
    .updateTable('assets')
    .set({ ...columns, ...decision, edited: 1, updatedAt: author.at })
    .where(oneOf('id', ids))
    .execute();
}

/** Adds those that are missing, in the state that the edit gives. Returns the ids of all. */
export async function ensureAssets(
  db: WorkspaceDb,
  scope: InventoryRef,
  author: Author,
  wanted: readonly Identity[],
  { columns }: Edit,
): Promise<{ ids: number[]; added: number }> {
  const stored = await storedAssets(db, scope, wanted);
  const ids = wanted.flatMap((asset) => stored.get(idOf(asset))?.id ?? []);
  const missing = new Map(
    wanted.filter((asset) => !stored.has(idOf(asset))).map((asset) => [idOf(asset), asset]),
  );
  if (missing.size === 0) return { ids, added: 0 };

  const { state = 'CANDIDATE', removedState = null } = columns;
  const stamps = { createdAt: author.at, updatedAt: author.at, revision: await nextRevision(db) };
  const common = {
    ...scope,
    ...stamps,
    state,
    removedState,
    rule: 'added',
    decided: 1,
    edited: 1,
  } as const;
  const added = await db
    .insertInto('assets')
    .values(
      [...missing.values()].map(({ type, key }) => ({
        ...common,
        type,
        key,
        name: keyText(key),
        uuid: randomUUID(),
      })),
    )
    .returning(['id', 'type', 'name'])
    .execute();
  await recordEvents(
    db,
    added.map((asset) => arrival({ ...common, ...asset }, { ...author, reason: 'Added by hand' })),
  );
  await requestDiscovery(db, scope);
  return { ids: [...ids, ...added.map(({ id }) => id)], added: added.length };
}
