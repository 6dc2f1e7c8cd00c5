import { setImmediate } from 'node:timers/promises';
import type { Author } from '#server/modules/inventory/events.ts';
import type { Identity } from '#server/modules/inventory/identity.ts';
import { openScope } from '#server/modules/inventory/inventories.ts';
import type { InventoryRef } from '#server/modules/inventory/tables.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { applyEdit, ensureAssets } from './apply.ts';
import type { Edit } from './properties.ts';

const ASSETS_PER_TRANSACTION = 1000;

function describe({ columns, labels }: Edit): string {
  return [...Object.keys(columns), ...labels.map(({ kind }) => kind)].join(', ');
}

/** One person's edits of one inventory. Large ones go in steps, so that other requests get their turn. */
export class Editor {
  private readonly author: Author;

  constructor(
    private readonly db: WorkspaceDb,
    private readonly actor: Actor,
    private readonly scope: InventoryRef,
  ) {
    this.author = { changedBy: actor.username, at: Date.now() };
  }

  async update(ids: readonly number[], edit: Edit): Promise<void> {
    await this.inSteps(ids, 'asset.update', edit, (db, chunk) =>
      applyEdit(db, this.scope, this.author, chunk, edit),
    );
  }

  /** Those already listed are edited. Returns the ids of all, and how many were new. */
  async add(assets: readonly Identity[], edit: Edit): Promise<{ ids: number[]; added: number }> {
    const ids = new Set<number>();
    let added = 0;
    await this.inSteps(assets, 'asset.add', edit, async (db, chunk) => {
      const listed = await ensureAssets(db, this.scope, this.author, chunk, edit);
      await applyEdit(db, this.scope, this.author, listed.ids, edit);
      for (const id of listed.ids) ids.add(id);
      added += listed.added;
    });
    return { ids: [...ids], added };
  }

  private async inSteps<Item>(
    items: readonly Item[],
    action: string,
    edit: Edit,
    step: (db: WorkspaceDb, chunk: Item[]) => Promise<void>,
  ): Promise<void> {
    for (const chunk of chunksOf(items, ASSETS_PER_TRANSACTION)) {
      await this.db.transaction().execute(async (db) => {
        // The vendor may have been deleted since the last step.
        await openScope(db, this.actor, this.scope.vendorId);
        await step(db, chunk);
        const target = chunk.length === 1 ? '1 asset' : `${chunk.length} assets`;
        await audit(db, this.actor, { action, target, detail: describe(edit) });
      });
      await setImmediate();
    }
  }
}
