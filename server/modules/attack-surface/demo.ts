import { DAY_MS, dayNumber } from '#contract/time.ts';
import { company, suppliers } from '#server/demo/story.ts';
import { vulnerabilityFiles } from '#server/demo/vulnerability-files.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { storeFindings } from './findings/store.ts';
import { triage } from './findings/triage.ts';
import type { FindingRow, SurfaceAsset } from './tables.ts';
import { byPriority } from './views/summaries.ts';
import { insertRows } from './write-rows.ts';

/** How long ago the first scans were. */
const OWN_HISTORY_DAYS = 114;
const VENDOR_HISTORY_DAYS = 32;

const DOMAINS = [company.domain, ...company.otherDomains, ...suppliers.map(({ domain }) => domain)];
const ADDRESSES = /^(?:192\.0\.2|198\.51\.100)\./;

const isOfDemo = (name: string): boolean =>
  ADDRESSES.test(name) || DOMAINS.some((domain) => `.${name}`.endsWith(`.${domain}`));

async function demoAssets(db: WorkspaceDb, tenantId: number): Promise<SurfaceAsset[]> {
  const assets = await db
    .selectFrom('surfaceAssets')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .execute();
  return assets.filter(({ name }) => isOfDemo(name));
}

/** The totals that would have been recorded, had Spoor been running since the first scan. */
function pastTotals(findings: FindingRow[], today: number) {
  return [...groupBy(findings, ({ vendorId }) => vendorId)].flatMap(([vendorId, rows]) =>
    Array.from({ length: vendorId ? VENDOR_HISTORY_DAYS : OWN_HISTORY_DAYS }, (_, index) => {
      const day = dayNumber(today) - 1 - index;
      const open = rows.filter(
        ({ since, endedAt }) => dayNumber(since) <= day && day < dayNumber(endedAt ?? today),
      );
      const counts = byPriority((level) => {
        const atLevel = open.filter(({ priority }) => priority === level);
        return new Set(atLevel.map(({ assetId, insight }) => `${assetId} ${insight}`)).size;
      });
      return { tenantId: rows[0].tenantId, vendorId, day, ...counts, demo: 1 as const };
    }),
  );
}

async function backdate(db: WorkspaceDb, tenantId: number, today: number): Promise<void> {
  const assets = await demoAssets(db, tenantId);
  const ids = assets.map(({ id }) => id);
  const earliest = today - OWN_HISTORY_DAYS * DAY_MS;
  await db
    .updateTable('findings')
    .set((row) => ({
      raisedAt: row.fn('max', ['since', row.val(earliest)]),
      closedAt: row.ref('endedAt'),
    }))
    .where('assetId', 'in', ids)
    .execute();
  await storeFindings(
    db,
    assets.map((asset) => ({ asset })),
    today,
  );

  const findings = await db
    .selectFrom('findings')
    .selectAll()
    .where('assetId', 'in', ids)
    .execute();
  await insertRows(db, 'surfaceTotals', pastTotals(findings, today), 'insert or ignore');
}

const DECISIONS = [
  ['legacy', { fix: 'Upgrade Apache HTTP Server' }, { action: 'assign', owner: 'Web team' }],
  ['legacy', { fix: 'Upgrade PHP' }, { action: 'assign', owner: 'Web team' }],
  ['staging', { insight: 301 }, { action: 'assign', owner: 'Platform team' }],
  ['vpn', { insight: 104 }, { action: 'dismiss', reason: 'Ubuntu has backported the fix.' }],
  [
    'files',
    { insight: 305 },
    { action: 'accept', reason: 'Customers upload over SFTP, with keys only.' },
  ],
] as const;

async function decide(db: WorkspaceDb, caller: Caller): Promise<void> {
  const assets = await demoAssets(db, caller.tenantId);
  for (const [label, group, decision] of DECISIONS) {
    const asset = assets.find(({ name }) => name === `${label}.${company.domain}`);
    if (asset) {
      await triage(db, caller, { targets: [{ asset: asset.uuid, ...group }], ...decision });
    }
  }
}

export const surfaceDemo: DemoPart = {
  files: vulnerabilityFiles,
  async seed(services, caller, today) {
    await services.workspace.transaction().execute((db) => backdate(db, caller.tenantId, today));
    await decide(services.workspace, caller);
  },
  async remove({ workspace }, tenantId) {
    const names = DECISIONS.map(([label]) => `${label}.${company.domain}`);
    await workspace
      .deleteFrom('triage')
      .where('tenantId', '=', tenantId)
      .where('asset', 'in', names)
      .execute();
    await workspace
      .deleteFrom('surfaceTotals')
      .where('tenantId', '=', tenantId)
      .where('demo', '=', 1)
      .execute();
  },
};
