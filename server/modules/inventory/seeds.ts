import { randomUUID } from 'node:crypto';
import type { SeedType } from '#contract/terms/inventory.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import { keyText } from '#server/records/keys.ts';
import { arrival, recordEvents, stateChanges } from './events.ts';
import { type Identity, idOf, readSeed, requireOwnable } from './identity.ts';
import { nextRevision, requestDiscovery } from './inventories.ts';
import { readEach } from './rejections.ts';
import { storedAssets } from './stored-assets.ts';
import type { InventoryRef, Seed } from './tables.ts';

const PROBLEMS_NAMED = 5;

/** All of them, or a refusal that names each one at fault. An exclusion may be of any size. */
export function readSeeds(
  values: readonly string[],
  field: string,
  excluded = false,
): Identity<SeedType>[] {
  const entries = values.map((text) => ({ text, position: text }));
  const { accepted, rejected } = readEach(entries, ({ text }) => {
    const seed = readSeed(text);
    if (!excluded) requireOwnable(seed);
    return seed;
  });
  if (rejected.length === 0) return accepted;
  throw invalid(
    rejected
      .slice(0, PROBLEMS_NAMED)
      .map(({ message }) => message)
      .join(' '),
    field,
  );
}

/** Lists a seed's asset at once. Giving a seed is a newer decision than any made on that asset. */
async function plant(
  db: WorkspaceDb,
  actor: Actor,
  scope: InventoryRef,
  seed: Identity,
): Promise<void> {
  const author = { changedBy: actor.username, at: Date.now(), reason: 'Given as a seed' };
  const states = { state: 'CONFIRMED', removedState: null } as const;
  const reason = {
    rule: 'seed',
    parentType: null,
    parentKey: null,
    detail: '',
    origin: '',
  } as const;
  const values = { ...states, ...reason, updatedAt: author.at, revision: await nextRevision(db) };
  const stored = (await storedAssets(db, scope, [seed])).get(idOf(seed));
  if (stored) {
    await db
      .updateTable('assets')
      .set({ ...values, decided: 0 })
      .where('id', '=', stored.id)
      .execute();
    await recordEvents(db, stateChanges(stored, states, author));
    return;
  }
  const asset = await db
    .insertInto('assets')
    .values({
      ...scope,
      ...seed,
      ...values,
      name: keyText(seed.key),
      uuid: randomUUID(),
      createdAt: author.at,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await recordEvents(db, [arrival(asset, author)]);
}

/** Inside a transaction. A seed replaces an exclusion of the same value, and the reverse. */
export async function addSeeds(
  db: WorkspaceDb,
  actor: Actor,
  scope: InventoryRef,
  seeds: readonly Identity<SeedType>[],
  excluded = false,
): Promise<void> {
  for (const { type, key } of seeds) {
    const mark = { excluded: bit(excluded) };
    await db
      .insertInto('seeds')
      .values({
        ...scope,
        ...mark,
        type,
        key,
        name: keyText(key),
        createdBy: actor.username,
        createdAt: Date.now(),
      })
      .onConflict((existing) => existing.doUpdateSet(mark))
      .execute();
    if (!excluded && type !== 'ORGANIZATION') await plant(db, actor, scope, { type, key });
  }
  const target = seeds
    .slice(0, 10)
    .map(({ key }) => keyText(key))
    .join(', ');
  if (target) await audit(db, actor, { action: excluded ? 'exclusion.add' : 'seed.add', target });
  await requestDiscovery(db, scope);
}

export async function findSeed(db: WorkspaceDb, { tenantId }: Actor, id: number): Promise<Seed> {
  const seed = await db
    .selectFrom('seeds')
    .selectAll()
    .where((where) => where.and({ tenantId, id }))
    .executeTakeFirst();
  if (!seed) throw notFound(`Seed ${id}`);
  return seed;
}

export async function removeSeed(db: WorkspaceDb, actor: Actor, id: number): Promise<void> {
  const { tenantId, vendorId, name, excluded } = await findSeed(db, actor, id);
  await db.deleteFrom('seeds').where('id', '=', id).execute();
  await audit(db, actor, { action: excluded ? 'exclusion.remove' : 'seed.remove', target: name });
  await requestDiscovery(db, { tenantId, vendorId });
}
