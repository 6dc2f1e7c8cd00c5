import type { Insertable } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Asset, Measure } from './tables.ts';

export type AssetEvent = Insertable<WorkspaceTables['assetEvents']>;

type Subject = Pick<Asset, 'id' | 'tenantId' | 'vendorId' | 'type' | 'name'>;
type States = Pick<Asset, 'state' | 'removedState'>;

/** Who made a change, when, and why. */
export interface Author {
  changedBy: string;
  at: number;
  reason?: string | null;
}

export const DISCOVERY = 'Discovery';

/** An asset that arrives archived was never in the inventory, so it is no addition. */
export function arrival(asset: Subject & States, author: Author): AssetEvent {
  const measure = asset.removedState ? 'changed' : 'added';
  const newValue = asset.removedState ?? asset.state;
  return { ...about(asset), ...author, measure, property: 'state', newValue };
}

export function departure(asset: Subject & States, author: Author): AssetEvent {
  const measure = asset.removedState ? 'changed' : 'removed';
  return { ...about(asset), ...author, measure, property: 'state', oldValue: asset.state };
}

export function stateChanges(asset: Subject & States, next: States, author: Author): AssetEvent[] {
  const events: AssetEvent[] = [];
  for (const property of ['state', 'removedState'] as const) {
    const [oldValue, newValue] = [asset[property], next[property]];
    if (oldValue === newValue) continue;
    let measure: Measure = 'changed';
    if (oldValue === null) measure = 'removed';
    if (newValue === null) measure = 'added';
    events.push({ ...about(asset), ...author, measure, property, oldValue, newValue });
  }
  return events;
}

function about({
  id,
  tenantId,
  vendorId,
  type,
  name,
}: Subject): Omit<Subject, 'id'> & { assetId: number } {
  return { assetId: id, tenantId, vendorId, type, name };
}

export async function recordEvents(db: WorkspaceDb, events: readonly AssetEvent[]): Promise<void> {
  for (const chunk of chunksOf(events)) await db.insertInto('assetEvents').values(chunk).execute();
}
