import { sql, type SqlBool } from 'kysely';
import type { OwnerRule, ownershipRoutes } from '#contract/routes/attack-surface/ownership.ts';
import { duePeriodsOf } from '#server/modules/attack-surface/findings/policy.ts';
import { applyPolicies } from '#server/modules/attack-surface/findings/store.ts';
import { labelField, type LabelUse, listLabels } from '#server/modules/workspace/labels.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { ensureOwner, listTeams, saveTeam } from './owners.ts';

/** So many assets follow an edit before it is answered, and the rest in the background. */
const ASSETS_AT_ONCE = 300;

interface Edited {
  target: string;
  detail?: string;
  id?: number;
}

async function edit(
  workspace: WorkspaceDb,
  caller: Caller,
  action: string,
  change: (db: WorkspaceDb) => Promise<Edited>,
): Promise<{ success: true; id: number }> {
  const id = await workspace.transaction().execute(async (db) => {
    const { target, detail, id = 0 } = await change(db);
    await audit(db, caller, { action, target, detail });
    await requestCatchUp(db);
    return id;
  });
  await applyPolicies(workspace, caller.tenantId, ASSETS_AT_ONCE);
  return { success: true, id };
}

function rulesOf(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('ownerRules')
    .select(['id', 'owner', labelField('name', 'labelId').as('label')])
    .select(labelField('kind', 'labelId').$castTo<OwnerRule['kind']>().as('kind'))
    .where('tenantId', '=', tenantId);
}

export async function deleteTeam(db: WorkspaceDb, tenantId: number, id: number): Promise<Edited> {
  const team = await db
    .deleteFrom('teams')
    .where((where) => where.and({ tenantId, id }))
    .returning('name')
    .executeTakeFirst();
  if (!team) throw notFound(`Team ${id}`);

  const isTheirs = sql<SqlBool>`tenantId = ${tenantId} and owner = ${team.name} collate nocase`;
  await db.deleteFrom('ownerRules').where(isTheirs).execute();
  await db.updateTable('triage').set({ owner: null }).where(isTheirs).execute();
  await db
    .updateTable('surfaceAssets')
    .set({ policy: null })
    .where('id', 'in', db.selectFrom('findings').select('assetId').where(isTheirs))
    .execute();
  return { target: team.name };
}

export async function saveRule(
  db: WorkspaceDb,
  tenantId: number,
  rule: Omit<OwnerRule, 'id'>,
): Promise<Edited> {
  const label = (await listLabels(db, tenantId, rule.kind)).find(
    ({ name, type }) => type !== 'EVENT' && name.toLowerCase() === rule.label.toLowerCase(),
  );
  if (!label) throw invalid(`There is no ${rule.kind} “${rule.label}” for assets.`, 'label');

  const owner = await ensureOwner(db, tenantId, rule.owner);
  const { id } = await db
    .insertInto('ownerRules')
    .values({ tenantId, labelId: label.id, owner })
    .onConflict((existing) => existing.doUpdateSet({ owner }))
    .returning('id')
    .executeTakeFirstOrThrow();
  return { id, target: label.name, detail: owner };
}

export async function ruleUses(db: WorkspaceDb, labelIds: readonly number[]): Promise<LabelUse[]> {
  const rules = db.selectFrom('ownerRules').select('labelId').where(oneOf('labelId', labelIds));
  return (await rules.execute()).map(({ labelId }) => ({ labelId, noun: 'owner rule', count: 1 }));
}

export const ownershipHandlers: Handlers<typeof ownershipRoutes> = {
  'GET /api/v1/attack-surface/due-periods': ({ caller, services }) =>
    duePeriodsOf(services.workspace, caller.tenantId),

  'PUT /api/v1/attack-surface/due-periods': ({ input, caller, services }) =>
    edit(services.workspace, caller, 'attack-surface.configure', async (db) => {
      await db
        .replaceInto('duePeriods')
        .values({ tenantId: caller.tenantId, ...input })
        .execute();
      return { target: 'Due periods', detail: `${input.high}, ${input.medium}, ${input.low} days` };
    }),

  'GET /api/v1/attack-surface/owners': async ({ caller: { tenantId }, services }) => ({
    teams: await listTeams(services.workspace, tenantId),
    rules: await rulesOf(services.workspace, tenantId)
      .orderBy('kind', 'desc')
      .orderBy('id')
      .execute(),
  }),

  'PUT /api/v1/attack-surface/teams': ({ input, caller, services }) =>
    edit(services.workspace, caller, 'team.save', async (db) => ({
      id: await saveTeam(db, caller.tenantId, input),
      target: input.name,
      detail: input.members.join(', '),
    })),

  'DELETE /api/v1/attack-surface/teams/:id': ({ input, caller, services }) =>
    edit(services.workspace, caller, 'team.delete', (db) =>
      deleteTeam(db, caller.tenantId, input.id),
    ),

  'PUT /api/v1/attack-surface/owner-rules': ({ input, caller, services }) =>
    edit(services.workspace, caller, 'owner-rule.save', (db) =>
      saveRule(db, caller.tenantId, input),
    ),

  'DELETE /api/v1/attack-surface/owner-rules/:id': ({ input: { id }, caller, services }) =>
    edit(services.workspace, caller, 'owner-rule.delete', async (db) => {
      const rule = await rulesOf(db, caller.tenantId).where('id', '=', id).executeTakeFirst();
      if (!rule) throw notFound(`Rule ${id}`);
      await db.deleteFrom('ownerRules').where('id', '=', id).execute();
      return { target: rule.label, detail: rule.owner };
    }),
};
