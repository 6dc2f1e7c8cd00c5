import { withQuery } from '#contract/pages.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import { type RaisedFinding, raisedFindings } from '#server/modules/attack-surface/raised.ts';
import { type RaisedMatch, raisedMatches } from '#server/modules/intel/matches/raises.ts';
import { assetIdsByUuid } from '#server/modules/inventory/asset-facts.ts';
import { reviewsAfter } from '#server/modules/lists/reviews.ts';
import { noticesAfter } from '#server/modules/look-alikes/notices.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import { reviewAlerts } from './list-alerts.ts';
import { lookAlikeAlerts } from './look-alike-alerts.ts';
import { matchAlerts } from './match-alerts.ts';
import { capped, type NewAlert, raiseAlerts } from './raise.ts';

// Alerts for what other modules raise: matches, high-priority findings, values to review and look-alikes.

const READ_AT_ONCE = 2000;
const MOST_LISTED = 20;

function findingsPage({ vendorId }: RaisedFinding, asset?: string): string {
  return withQuery('/attack-surface/findings', { asset, vendor: vendorId || undefined });
}

/** One alert for all that one run found on one asset. */
export function findingAlert(findings: Some<RaisedFinding>): NewAlert {
  const [first] = findings;
  const names = [...new Set(findings.map(({ cve, title }) => cve ?? title))];
  const what = names.length > 1 ? `${names.length} high-priority findings` : names[0];
  const again = findings.every(({ reason }) => reason === 'reopened') ? ', open again' : '';
  return {
    tenantId: first.tenantId,
    kind: 'finding',
    change: `finding_${first.reason}`,
    subject: first.assetName,
    title: `${first.assetName}: ${what}${again}`,
    content: 'text',
    before: [],
    after: names.slice(0, MOST_LISTED),
    sources: [],
    link: findingsPage(first, first.assetName),
    seenAt: first.at,
  };
}

async function findingAlerts(db: WorkspaceDb, findings: RaisedFinding[]): Promise<NewAlert[]> {
  const uuids = findings.map(({ assetUuid }) => assetUuid);
  const idOf = await assetIdsByUuid(db, uuids);
  const surfaces = groupBy(findings, ({ tenantId, vendorId }) => `${tenantId} ${vendorId}`);
  return [...surfaces.values()].flatMap((ofSurface) =>
    capped(
      [...groupBy(ofSurface, ({ assetUuid }) => assetUuid)].map(([uuid, ofAsset]) => ({
        ...findingAlert(ofAsset),
        assetId: idOf.get(uuid),
      })),
      (more) => ({
        title: `${more} assets have new high-priority findings`,
        subject: '',
        link: findingsPage(ofSurface[0]),
      }),
    ),
  );
}

interface Stream<Item> {
  kind: 'match' | 'finding' | 'list' | 'look-alike';
  read(db: WorkspaceDb, after: number, limit: number): Promise<Item[]>;
  positionOf(item: Item): number;
  toAlerts(db: WorkspaceDb, items: Item[]): Promise<NewAlert[]>;
}

async function follow<Item>(workspace: WorkspaceDb, stream: Stream<Item>): Promise<void> {
  const cursor = { name: `${stream.kind}-alerts` };
  for (;;) {
    const position = await readCursor(workspace, cursor);
    const items = await stream.read(workspace, position, READ_AT_ONCE);
    const last = items.at(-1);
    if (!last) return;

    await workspace.transaction().execute(async (db) => {
      // The demo brings a chosen few alerts of its own.
      const loading = (await allTenants(db)).filter(({ demo }) => demo === 'loading');
      const alerts = await stream.toAlerts(db, items);
      await raiseAlerts(
        db,
        alerts.filter(({ tenantId }) => !loading.some(({ id }) => id === tenantId)),
      );
      await moveCursor(db, cursor, stream.positionOf(last));
    });
  }
}

export async function alertOnRaised(db: WorkspaceDb): Promise<void> {
  await follow<RaisedMatch>(db, {
    kind: 'match',
    read: raisedMatches,
    positionOf: ({ raised }) => raised,
    toAlerts: async (_, matches) => matchAlerts(matches),
  });
  await follow(db, {
    kind: 'finding',
    read: raisedFindings,
    positionOf: ({ id }) => id,
    toAlerts: findingAlerts,
  });
  await follow(db, {
    kind: 'list',
    read: reviewsAfter,
    positionOf: ({ id }) => id,
    toAlerts: async (_, reviews) => reviewAlerts(reviews),
  });
  await follow(db, {
    kind: 'look-alike',
    read: noticesAfter,
    positionOf: ({ id }) => id,
    toAlerts: async (_, notices) => lookAlikeAlerts(notices),
  });
}
