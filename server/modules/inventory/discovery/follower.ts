import type { Selectable } from 'kysely';
import { OWN } from '#contract/terms/inventory.ts';
import { DAY_MS } from '#contract/time.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { OWN_KINDS } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { type Follower, withoutFollowers } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';
import { discoverAll, discoverTouched } from './discover.ts';
import { openSurvey } from './explore.ts';
import type { Run } from './reconcile.ts';

type Inventory = Selectable<WorkspaceTables['inventories']>;

/** Changes that mention more keys than this are no cheaper to follow than starting afresh. */
const MOST_TOUCHED = 40_000;
/** Time alone archives assets, so an inventory that does is derived afresh this often. */
const REFRESH_MS = DAY_MS;

/** One tenant's inventories, and what the changes mean for them. */
interface Watch {
  tenantId: number;
  inventories: Inventory[];
  visible: VisibleSources;
  keys: Set<Key>;
  registrations: boolean;
  everything: boolean;
}

function takeChanges(watch: Watch, changes: ChangeSet): void {
  // Of a source that was removed or withdrawn, nothing tells who could read it.
  watch.everything ||= changes.revised && !changes.onlyContacts;
  if (watch.everything || !watch.visible.ids.includes(changes.source)) return;
  for (const { kind, subject, attribute, value } of changes.facts) {
    if (OWN_KINDS.includes(kind)) continue;
    watch.keys.add(subject).add(value);
    watch.registrations ||= attribute === 'NS';
  }
  for (const { kind, subject, value } of changes.seenAgain) {
    if (!OWN_KINDS.includes(kind)) watch.keys.add(subject).add(value);
  }
  for (const { kind, key } of changes.documents) {
    watch.keys.add(key);
    watch.registrations ||= kind === 'registration';
  }
  watch.everything = watch.keys.size > MOST_TOUCHED || changes.references.includes('as-range');
  if (watch.everything) watch.keys.clear();
}

async function openWatches({ workspace }: Services): Promise<Watch[]> {
  const all = await workspace.selectFrom('inventories').selectAll().execute();
  const watches: Watch[] = [];
  for (const tenantId of new Set(all.map((inventory) => inventory.tenantId))) {
    watches.push({
      tenantId,
      inventories: all.filter((inventory) => inventory.tenantId === tenantId),
      visible: await visibleSources(workspace, tenantId),
      keys: new Set(),
      registrations: false,
      everything: false,
    });
  }
  return watches;
}

async function updateTenant(services: Services, watch: Watch, isForImport = false): Promise<void> {
  const { workspace: db, sightings } = services;
  const { tenantId, inventories, visible } = watch;
  const listed = await db
    .selectFrom('assets')
    .where('tenantId', '=', tenantId)
    .select(['vendorId', 'type', 'key'])
    .where(oneOf('key', [...watch.keys]))
    .execute();
  const archiveAfterDays =
    inventories.find(({ vendorId }) => vendorId === OWN)?.archiveAfterDays ?? null;
  const inside = new Set(visible.only(({ vantage }) => vantage === 'inside').ids);

  for (const { vendorId, requested, completed, refreshedAt } of inventories) {
    const now = Date.now();
    const isAged = archiveAfterDays !== null && !isForImport && now - refreshedAt > REFRESH_MS;
    const full = watch.everything || requested > completed || isAged;
    if (!full && watch.keys.size === 0) continue;

    const scope = { tenantId, vendorId };
    const view = { sightings, sources: visible.ids };
    const run: Run = { db, scope, view, inside, full, now, archiveAfterDays };
    const open = (): ReturnType<typeof openSurvey> => openSurvey(services, scope, visible);
    const mine = listed.filter((asset) => asset.vendorId === vendorId);
    if (!full && (await discoverTouched(run, await open(), watch, mine))) continue;

    await discoverAll(run, await open());
    const done = db.updateTable('inventories').set({ completed: requested, refreshedAt: now });
    await done.where((where) => where.and(scope)).execute();
  }
}

export const discovery: Follower = {
  name: 'discovery',
  startsAfresh: true,
  async follow(services, changeLog, { isForImport }) {
    const watches = await openWatches(services);
    for await (const changes of changeLog) {
      for (const watch of watches) takeChanges(watch, changes);
    }
    for (const watch of watches) await updateTenant(services, watch, isForImport);
  },
};

/** Runs the discoveries that edits have asked for, without waiting for the other followers. */
export function discoverNow(services: Services): Promise<void> {
  return withoutFollowers(services, async () => {
    for (const watch of await openWatches(services)) await updateTenant(services, watch);
  });
}
