import { DAY_MS } from '#contract/time.ts';
import { readValue } from '#contract/values/values.ts';
import { latestRevision, publicAssetsSince } from '#server/modules/inventory/asset-facts.ts';
import type { SourceId } from '#server/modules/live/catalogue.ts';
import { MOST_ATTEMPTS, PRIORITIES, requestAnswers } from '#server/modules/live/requests.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Cursor, moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import { contactChoices } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { providers } from '#server/providers/registry.ts';
import { type Follower, requestCatchUp } from '#server/store/followers.ts';

const RETRY_MS = 30 * 60_000;
/** A little under the period, or an answer from the last sweep would just still stand. */
const FRESH_MS = { own: 0.8 * DAY_MS, vendor: 6.8 * DAY_MS };

/** When providers were last asked about all of a tenant's assets. */
function lastSweep(tenantId: number): Cursor {
  return { name: 'last-sweep', tenantId };
}

/** After a change of what may be asked. `db` may be the edit's transaction. */
export async function requestSweep(db: WorkspaceDb, tenantId: number): Promise<void> {
  await moveCursor(db, lastSweep(tenantId), 0);
  await requestCatchUp(db);
}

async function askAboutAssets(services: Services, tenantId: number, since: number): Promise<void> {
  for await (const assets of publicAssetsSince(services.workspace, tenantId, since)) {
    for (const whose of ['own', 'vendor'] as const) {
      const values = assets
        .filter(({ vendorId }) => (vendorId === 0) === (whose === 'own'))
        .flatMap(({ name }) => readValue(name) ?? []);
      const reason = whose === 'own' ? 'Discovery of own assets' : 'Vendor review';
      const freshMs = FRESH_MS[whose];
      await requestAnswers(services, { tenantId, values, priority: 'discovery', reason, freshMs });
    }
  }
}

/** Services such as crt.sh often fail once, and the next sweep may be a day away. */
async function retryFailures(db: WorkspaceDb, tenantId: number): Promise<void> {
  const thirdParties = providers.filter(({ party }) => party === 'provider');
  await db
    .updateTable('answers')
    .set({ state: 'queued', dueAt: Date.now(), message: null })
    .where((where) => where.and({ tenantId, state: 'failed', priority: PRIORITIES.discovery }))
    .where(
      oneOf(
        'provider',
        thirdParties.map(({ name }) => name),
      ),
    )
    .where('attempts', '<', MOST_ATTEMPTS)
    .where('answeredAt', '<', Date.now() - RETRY_MS)
    .execute();
}

/** Puts a provider's failed questions about assets again, without waiting for the next try. */
export async function repeatFailed(db: WorkspaceDb, { tenantId, name }: SourceId): Promise<void> {
  await db
    .updateTable('answers')
    .set({ state: 'queued', dueAt: Date.now(), attempts: 0, message: null })
    .where((where) => where.and({ tenantId, provider: name, priority: PRIORITIES.discovery }))
    .where('state', 'in', ['failed', 'rate-limited', 'needs-key', 'cut-short'])
    .execute();
}

/** Asks about each confirmed asset as it appears, and goes over all of them once a day. */
export const liveDiscovery: Follower = {
  name: 'live-discovery',
  async follow(services, changeLog) {
    // It works from the assets, but a change is kept until every follower has read it.
    for await (const _ of changeLog);
    if (services.config.offline) return;
    const { workspace } = services;
    const latest = await latestRevision(workspace);
    const tenants = (await contactChoices(workspace)).filter(({ level }) => level !== 'stored');

    for (const { tenantId } of tenants) {
      await retryFailures(workspace, tenantId);
      const asked = { name: 'asked-asset-revision', tenantId };
      const revision = await readCursor(workspace, asked);
      const isRecent = Date.now() - (await readCursor(workspace, lastSweep(tenantId))) < DAY_MS;
      if (isRecent && revision === latest) continue;
      await askAboutAssets(services, tenantId, isRecent ? revision : -1);
      await moveCursor(workspace, asked, latest);
      if (!isRecent) await moveCursor(workspace, lastSweep(tenantId), Date.now());
    }
  },
};
