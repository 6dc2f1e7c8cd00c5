import type { memberRoutes } from '#contract/routes/workspace/members.ts';
import { usesCodes } from '#server/modules/account/sign-in/codes.ts';
import { linkLabels } from '#server/modules/account/sign-in/identity-links.ts';
import { describeSession, signIn } from '#server/modules/account/sign-in/sessions.ts';
import type { Handlers } from '#server/platform/module.ts';
import { pageOfAudit } from './audit-log.ts';
import { addSensorKey, listSensorKeys, revokeKey } from './keys.ts';
import { createLink, findLink, listInvitations, redeemLink, withdrawInvitation } from './links.ts';
import { changeMember, listMembers, startPasswordReset, unlinkMember } from './members.ts';
import { withSearchesStored } from './search-meter.ts';
import { changeTenant, createTenant, inviteAdmin, listTenants } from './tenants.ts';

export const memberHandlers: Handlers<typeof memberRoutes> = {
  async 'GET /api/v1/members'({ services, caller }) {
    const members = await listMembers(services.workspace, caller.tenantId);
    if (caller.role !== 'admin') return { results: members };
    // It may be a private address, so colleagues do not see it.
    const labels = await linkLabels(services.workspace);
    return { results: members.map((each) => ({ ...each, linkedTo: labels.get(each.id) ?? null })) };
  },
  'POST /api/v1/members/:id': ({ services, caller, input }) =>
    changeMember(services.workspace, caller, input),
  'POST /api/v1/members/:id/password-reset': ({ services, caller, input }) =>
    startPasswordReset(services, caller, input.id),

  async 'DELETE /api/v1/members/:id/sso'({ services, caller, input, exchange }) {
    await unlinkMember(services.workspace, caller, input.id, exchange.sessionToken);
    return { success: true };
  },

  'GET /api/v1/invitations': async ({ services, caller }) => ({
    results: await listInvitations(services.workspace, caller.tenantId),
  }),
  'POST /api/v1/invitations': ({ services: { workspace, config }, caller, input }) =>
    workspace.transaction().execute((db) => createLink(db, config.baseUrl, caller, input)),

  async 'DELETE /api/v1/invitations/:id'({ services, caller, input }) {
    await withdrawInvitation(services.workspace, caller, input.id);
    return { success: true };
  },

  async 'POST /api/v1/join/check'({ services, input }) {
    const { role, email, organization } = await findLink(services.workspace, input.token);
    return { purpose: role ? 'invitation' : 'reset', email, organization };
  },

  async 'POST /api/v1/join'({ services, input, exchange }) {
    const userId = await redeemLink(services.workspace, input);
    // A password link must not be a way round the second step.
    if (await usesCodes(services.workspace, userId)) return describeSession(services, null);
    return describeSession(services, await signIn(services, exchange, userId));
  },

  'GET /api/v1/sensor-keys': async ({ services, caller }) => ({
    results: await listSensorKeys(services.workspace, caller),
  }),
  'POST /api/v1/sensor-keys': ({ services, caller, input }) =>
    addSensorKey(services.workspace, caller, input),

  async 'DELETE /api/v1/sensor-keys/:id'({ services, caller, input }) {
    await revokeKey(services.workspace, caller, 'sensor-key', input.id);
    return { success: true };
  },

  'GET /api/v1/audit': ({ services, caller, input }) =>
    pageOfAudit(services.workspace, caller.tenantId, input),

  'GET /api/v1/tenants': async ({ services }) => ({
    results: await listTenants(await withSearchesStored(services)),
  }),
  'POST /api/v1/tenants': ({ services, caller, input }) => createTenant(services, caller, input),
  'POST /api/v1/tenants/:id/invitations': ({ services, caller, input }) =>
    inviteAdmin(services, caller, input),

  async 'POST /api/v1/tenants/:id'({ services, caller, input }) {
    await changeTenant(services.workspace, caller, input);
    return { success: true };
  },
};
