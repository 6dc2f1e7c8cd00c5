import type { accountRoutes } from '#contract/routes/workspace/account.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { updateUser } from '#server/platform/auth/users.ts';
import type { Handlers } from '#server/platform/module.ts';
import { accountRecord, organizationRecord, quotaRecord } from './account-records.ts';
import { loadDailyUse, loadHistory, loadTeamstream } from './activity.ts';
import { addOwnKey, listOwnKeys, revokeKey } from './keys.ts';
import { changeOwnPassword } from './passwords.ts';
import { withSearchesStored } from './search-meter.ts';
import { accountSources } from './source-records.ts';

export const accountHandlers: Partial<Handlers<typeof accountRoutes>> = {
  'GET /pt/v2/account': async ({ services, caller }) =>
    accountRecord(await withSearchesStored(services), caller),
  'GET /pt/v2/account/organization': ({ services, caller }) =>
    organizationRecord(services.workspace, caller),
  'GET /pt/v2/account/quota': async ({ services, caller }) =>
    quotaRecord(await withSearchesStored(services), caller),
  'GET /pt/v2/account/history': async ({ services, caller, input }) =>
    loadHistory(await withSearchesStored(services), caller, input),
  'GET /pt/v2/account/organization/teamstream': async ({ services, caller, input }) =>
    loadTeamstream(await withSearchesStored(services), caller, input),

  async 'GET /pt/v2/account/sources'({ services, caller, input: { source } }) {
    const all = await accountSources(services, caller);
    const wanted = source?.toLowerCase();
    return { sources: all.filter((each) => !wanted || each.source.toLowerCase() === wanted) };
  },

  async 'GET /api/v1/account/usage'({ services, caller: { tenantId, userId }, input }) {
    const db = await withSearchesStored(services);
    return {
      user: await loadDailyUse(db, { tenantId, userId }, input.days),
      organization: await loadDailyUse(db, { tenantId }, input.days),
    };
  },

  async 'POST /api/v1/account/profile'({ services, caller, input: { name } }) {
    await services.workspace.transaction().execute(async (db) => {
      await updateUser(db, caller.userId, { name });
      await audit(db, caller, { action: 'member.rename', target: caller.username, detail: name });
    });
    return { success: true };
  },

  async 'POST /api/v1/account/password'(call) {
    await changeOwnPassword(call);
    return { success: true };
  },

  'GET /api/v1/account/keys': async ({ services, caller }) => ({
    results: await listOwnKeys(services.workspace, caller),
  }),
  'POST /api/v1/account/keys': ({ services, caller, input }) =>
    addOwnKey(services.workspace, caller, input.name),

  async 'DELETE /api/v1/account/keys/:id'({ services, caller, input }) {
    await revokeKey(services.workspace, caller, 'api-key', input.id);
    return { success: true };
  },
};
