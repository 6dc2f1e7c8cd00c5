import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import {
  arrival,
  type AssetEvent,
  type Author,
  departure,
  DISCOVERY,
  recordEvents,
  stateChanges,
} from '#server/modules/inventory/events.ts';
import { idOf } from '#server/modules/inventory/identity.ts';
import { nextRevision } from '#server/modules/inventory/inventories.ts';
import { storedAssets } from '#server/modules/inventory/stored-assets.ts';
import type { Asset, InventoryRef } from '#server/modules/inventory/tables.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { keyText } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import { observe, type Observed, UNSEEN } from './observe.ts';
import { type Clock, derive, type Derived, differs, explain, type Discovery } from './plan.ts';

/** Few enough that an edit never waits long for the workspace. */
const ASSETS_PER_TRANSACTION = 125;

export interface Run extends Clock {
  db: WorkspaceDb;
  scope: InventoryRef;
  view: View;
  inside: ReadonlySet<number>;
  full: boolean;
  /** Given when it first adds an asset. */
  id?: number;
}

interface Change {
  discovery: Discovery;
  stored: Asset | undefined;
  wanted: Derived | null;
}

async function changesOf(
  db: WorkspaceDb,
  run: Run,
  discoveries: readonly Discovery[],
  observed: Map<string, Observed>,
): Promise<Change[]> {
  const assets = await storedAssets(db, run.scope, discoveries);
  return discoveries.flatMap((discovery) => {
    const stored = assets.get(idOf(discovery));
    const wanted = derive(discovery, stored, observed.get(idOf(discovery)) ?? UNSEEN, run);
    return differs(stored, wanted) ? [{ discovery, stored, wanted }] : [];
  });
}

function authorOf(run: Run, wanted: Derived | null): Author {
  let reason = wanted ? explain(wanted) : 'No longer linked to a seed';
  if (wanted?.removedState) reason = `Not seen for ${run.archiveAfterDays} days`;
  return { changedBy: DISCOVERY, at: run.now, reason };
}

async function insertAssets(
  db: WorkspaceDb,
  run: Run,
  changes: Change[],
  revision: number,
): Promise<AssetEvent[]> {
  const fresh = changes.flatMap(({ discovery: { type, key }, stored, wanted }) =>
    wanted && !stored
      ? [{ ...run.scope, ...wanted, type, key, name: keyText(key), uuid: randomUUID() }]
      : [],
  );
  if (fresh.length === 0) return [];
  const started = db
    .insertInto('discoveryRuns')
    .values({ ...run.scope, full: bit(run.full), at: run.now });
  run.id ??= (await started.returning('id').executeTakeFirstOrThrow()).id;

  const stamps = { runId: run.id, revision, createdAt: run.now, updatedAt: run.now };
  const inserted = await db
    .insertInto('assets')
    .values(fresh.map((asset) => ({ ...asset, ...stamps })))
    .returning(['id', 'uuid'])
    .execute();
  const ids = new Map(inserted.map(({ uuid, id }) => [uuid, id]));
  return fresh.map((asset) =>
    arrival({ ...asset, id: ids.get(asset.uuid) ?? 0 }, authorOf(run, asset)),
  );
}

async function applyChanges(db: WorkspaceDb, run: Run, changes: Change[]): Promise<void> {
  const revision = await nextRevision(db);
  const events = await insertAssets(db, run, changes, revision);
  const gone: number[] = [];
  for (const { stored, wanted } of changes) {
    if (!stored) continue;
    if (!wanted) {
      gone.push(stored.id);
      events.push(departure(stored, authorOf(run, null)));
      continue;
    }
    const moves = stateChanges(stored, wanted, authorOf(run, wanted));
    const isRevised = moves.length > 0 || stored.internal !== wanted.internal;
    const update = {
      ...wanted,
      updatedAt: run.now,
      revision: isRevised ? revision : stored.revision,
    };
    await db.updateTable('assets').set(update).where('id', '=', stored.id).execute();
    events.push(...moves);
  }
  if (gone.length > 0) await db.deleteFrom('assets').where(oneOf('id', gone)).execute();
  await recordEvents(db, events);
}

/** Brings the stored assets in line with what discovery found, a few at a time. */
export async function reconcile(run: Run, discoveries: readonly Discovery[]): Promise<void> {
  for (const chunk of chunksOf(discoveries, ASSETS_PER_TRANSACTION)) {
    const observed = await observe(run.view, run.inside, chunk);
    const due = (await changesOf(run.db, run, chunk, observed)).map(({ discovery }) => discovery);
    if (due.length > 0) {
      await run.db.transaction().execute(async (db) => {
        // Meanwhile a person may have decided on one of them, or deleted their vendor.
        const inventory = db
          .selectFrom('inventories')
          .select('vendorId')
          .where((where) => where.and(run.scope));
        if (!(await inventory.executeTakeFirst())) return;
        await applyChanges(db, run, await changesOf(db, run, due, observed));
      });
    }
    await setImmediate();
  }
}
