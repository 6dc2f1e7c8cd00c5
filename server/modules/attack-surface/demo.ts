import { DAY_MS, dayNumber } from '#contract/time.ts';
import { company, suppliers } from '#server/demo/story.ts';
import { visitorFiles } from '#server/demo/visitor-files.ts';
import { vulnerabilityFiles } from '#server/demo/vulnerability-files.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { listLabels } from '#server/modules/workspace/labels.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { storeFindings } from './findings/store.ts';
import { triage } from './findings/triage.ts';
import { deleteTeam, saveRule } from './owners/handlers.ts';
import { saveTeam } from './owners/owners.ts';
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

const TEAMS = ['Web team', 'Platform team', 'Network team'];
const RULES = [
  { kind: 'tag', label: 'customer-facing', owner: 'Web team' },
  { kind: 'tag', label: 'remote-access', owner: 'Network team' },
  { kind: 'brand', label: company.name, owner: 'Platform team' },
] as const;

/** Whoever loads the demo is in the first team. Teams and rules that people made are left alone. */
async function chooseOwners(db: WorkspaceDb, { tenantId, username }: Caller): Promise<void> {
  for (const [index, name] of TEAMS.entries()) {
    const made = await db
      .insertInto('teams')
      .values({ tenantId, name, demo: 1 })
      .onConflict((existing) => existing.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!made) return;
    await saveTeam(db, tenantId, { name, members: index === 0 ? [username] : [] });
  }
  for (const rule of RULES) {
    const label = (await listLabels(db, tenantId, rule.kind)).find(
      ({ name }) => name === rule.label,
    );
    const rules = db.selectFrom('ownerRules').select('id');
    const isTaken = await rules.where('labelId', '=', label?.id ?? 0).executeTakeFirst();
    if (label && !isTaken) await saveRule(db, tenantId, rule);
  }
}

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
  files: (today) => [...vulnerabilityFiles(today), ...visitorFiles(today)],
  async seed(services, caller, today) {
    await services.workspace.transaction().execute((db) => chooseOwners(db, caller));
    await services.workspace.transaction().execute((db) => backdate(db, caller.tenantId, today));
    await decide(services.workspace, caller);
  },
  async remove({ workspace }, tenantId) {
    const teams = workspace.selectFrom('teams').where((where) => where.and({ tenantId, demo: 1 }));
    for (const { id } of await teams.select('id').execute()) {
      await deleteTeam(workspace, tenantId, id);
    }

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

    // An asset that merely stops counting would leave its dates and notices behind.
    const assets = await demoAssets(workspace, tenantId);
    const ids = assets.map(({ id }) => id);
    await workspace.deleteFrom('surfaceAssets').where('id', 'in', ids).execute();
    await workspace
      .deleteFrom('fixNotices')
      .where('tenantId', '=', tenantId)
      .where(
        'asset',
        'in',
        assets.map(({ name }) => name),
      )
      .execute();
  },
};
