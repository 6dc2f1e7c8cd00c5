import type { z } from 'zod';
import type { findingRoutes, TriageTarget } from '#contract/routes/attack-surface/findings.ts';
import { type Decision, OWN_SURFACE } from '#contract/terms/findings.ts';
import { ensureOwner } from '#server/modules/attack-surface/owners/owners.ts';
import type { TriageRow } from '#server/modules/attack-surface/tables.ts';
import { insertRows } from '#server/modules/attack-surface/write-rows.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { pausesAfter } from './set-aside.ts';
import { applyDecisions, readTriage } from './store.ts';
import { recordTotals } from './totals.ts';

type Triage = z.output<(typeof findingRoutes)['POST /api/v1/attack-surface/triage']['input']>;

const DECISION_OF: Record<Exclude<Triage['action'], 'assign'>, Decision | null> = {
  dismiss: 'dismissed',
  accept: 'accepted',
  fix: 'fixed',
  restore: null,
};

async function findingsOf(db: WorkspaceDb, tenantId: number, target: TriageTarget) {
  let query = db
    .selectFrom('findings')
    .innerJoin('surfaceAssets as asset', 'asset.id', 'findings.assetId')
    .select([
      'assetId',
      'asset.tenantId',
      'asset.vendorId',
      'name',
      'subject',
      'title',
      'lastSeen',
    ]);
  if ('finding' in target) query = query.where('findings.id', '=', target.finding);
  else query = query.where('status', '=', 'open');
  if ('asset' in target) query = query.where('uuid', '=', target.asset);
  if ('notInLatestScan' in target) {
    return query
      .where('findings.tenantId', '=', tenantId)
      .where('findings.vendorId', '=', target.vendor ?? OWN_SURFACE)
      .where('missedAt', 'is not', null)
      .execute();
  }
  if ('fix' in target) query = query.where('fix', '=', target.fix);
  if ('insight' in target) query = query.where('insight', '=', target.insight);

  const own = (await query.execute()).filter((row) => row.tenantId === tenantId);
  if (own.length > 0) return own;
  throw notFound(
    'finding' in target ? `Finding ${target.finding}` : `An open finding of asset ${target.asset}`,
  );
}

async function applyTriage(db: WorkspaceDb, tenantId: number, assetIds: number[]): Promise<void> {
  await applyDecisions(db, assetIds);
  await recordTotals(db, tenantId, Date.now());
}

/** Reopens the findings whose dismissal or acceptance has run out, and has that alerted on. */
export const expireTriageJob: JobDefinition<{ tenantId: number; at: number }> = {
  name: 'expire-triage',
  lane: 'data',
  run: ({ workspace }, { tenantId, at }) =>
    workspace.transaction().execute(async (db) => {
      const assets = await db
        .selectFrom('surfaceAssets')
        .select('id')
        .where('tenantId', '=', tenantId)
        .where('name', 'in', (where) =>
          where
            .selectFrom('triage')
            .select('asset')
            .where('tenantId', '=', tenantId)
            .where('expiresAt', '=', at),
        )
        .execute();
      await applyTriage(
        db,
        tenantId,
        assets.map(({ id }) => id),
      );
      await requestCatchUp(db);
    }),
};

function checkDecision({ action, reason, expires }: Triage, now: number): void {
  const setsAside = action === 'dismiss' || action === 'accept';
  if (setsAside && !reason) throw invalid(`Give a reason to ${action} a finding.`, 'reason');
  if (expires === undefined) return;
  if (!setsAside) throw invalid('Only a dismissal or an acceptance can expire.', 'expires');
  if (expires <= now) throw invalid('The expiry is in the past. Choose a later day.', 'expires');
}

/** Applies one action to all the targets, or to none. Returns how many findings they were. */
export async function triage(workspace: WorkspaceDb, actor: Actor, input: Triage): Promise<number> {
  const { action, reason, expires } = input;
  const { tenantId } = actor;
  const now = Date.now();
  checkDecision(input, now);

  return workspace.transaction().execute(async (db) => {
    const found = [];
    for (const target of input.targets) found.push(await findingsOf(db, tenantId, target));
    const findings = found.flat();
    if (findings.length === 0) return 0;
    const owner =
      action === 'assign' && input.owner ? await ensureOwner(db, tenantId, input.owner) : undefined;
    const triageOf = await readTriage(db, findings);

    const rows = findings.map(({ vendorId, name, subject, lastSeen }): TriageRow => {
      const earlier = triageOf({ vendorId, name }, subject);
      const row = {
        tenantId,
        vendorId,
        asset: name,
        subject,
        owner: earlier?.owner ?? null,
        decision: action === 'assign' ? null : DECISION_OF[action],
        reason: reason || null,
        decidedBy: actor.username,
        decidedAt: now,
        expiresAt: expires ?? null,
        seenUpTo: lastSeen,
      };
      if (action === 'assign') return { ...row, pauses: null, ...earlier, owner: owner ?? null };
      return { ...row, pauses: pausesAfter(earlier, row) };
    });
    await insertRows(db, 'triage', rows, 'insert or replace');
    await applyTriage(db, tenantId, [...new Set(findings.map(({ assetId }) => assetId))]);
    // The alerts' follower tells the new owner.
    if (action === 'assign') await requestCatchUp(db);
    if (expires) await queueJob(db, expireTriageJob, { tenantId, at: expires }, expires);

    const [first] = findings;
    const others = findings.length > 1 ? ` and ${findings.length - 1} more` : '';
    const target = `${first?.title} on ${first?.name}${others}`;
    await audit(db, actor, { action: `finding.${action}`, target, detail: reason ?? owner });
    return findings.length;
  });
}
