import { withQuery } from '#contract/pages.ts';
import { toDay } from '#contract/time.ts';
import { groupBy, type Some } from '#server/lib/group-by.ts';
import { type FixNotice, takeFixNotices } from '#server/modules/attack-surface/owners/notices.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type NewAlert, raiseAlerts } from './raise.ts';

const MOST_LISTED = 20;

/** Whoever chose which mail to get could not choose this kind. Those who chose none still get none. */
export const fixMailMigration: Migration = {
  database: 'workspace',
  name: '0422-fix-mail',
  sql: `update mailPreferences set kinds = json_insert(kinds, '$[#]', 'fix') where kinds != '[]'`,
};

export function fixName({ fix, asset }: Pick<FixNotice, 'fix' | 'asset'>): string {
  return `${fix} on ${asset}`;
}

/** One alert for all that an owner has to hear at once. Its subject is the owner. */
function fixAlert(notices: Some<FixNotice>, now: number): NewAlert {
  const [first] = notices;
  const { tenantId, vendorId, owner, reason } = first;
  const isOverdue = reason === 'overdue';
  const what = notices.length > 1 ? `${notices.length.toLocaleString('en')} fixes` : fixName(first);
  return {
    tenantId,
    kind: 'fix',
    change: `fix_${reason}`,
    subject: owner,
    title: `${isOverdue ? 'Overdue' : 'New'} for ${owner}: ${what}`,
    content: 'text',
    before: [],
    after: notices
      .slice(0, MOST_LISTED)
      .map((each) => `${fixName(each)}, due ${toDay(each.dueAt)}`),
    sources: [],
    link: withQuery('/attack-surface/fixes', {
      vendor: vendorId || undefined,
      owner,
      overdue: isOverdue ? 'true' : undefined,
    }),
    seenAt: now,
  };
}

/** Tells owners of their new fixes, and of those that have become overdue. */
export function alertOwners(workspace: WorkspaceDb): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    const now = Date.now();
    const loading = (await allTenants(db)).filter(({ demo }) => demo === 'loading');
    const batches = groupBy(await takeFixNotices(db, now), (notice) =>
      [notice.tenantId, notice.vendorId, notice.owner, notice.reason].join(),
    );

    const alerts = [...batches.values()].map((notices) => {
      const alert = fixAlert(notices, now);
      // The demo's alerts are sent to nobody, and go when it does.
      return loading.some(({ id }) => id === alert.tenantId)
        ? { ...alert, demo: 1 as const }
        : alert;
    });
    await raiseAlerts(db, alerts);
  });
}
