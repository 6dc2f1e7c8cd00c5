import { z } from 'zod';
import { isoTime, nothing, pageOf, paging, success, timeRange } from '#contract/fields.ts';
import { defineRoutes, ROLES } from '#contract/route.ts';
import { sourceName } from '#contract/routes/data/data.ts';
import { email, newPassword, tenantName } from '#contract/user-fields.ts';
import { apiKey, keyName, newKey, quotaAmounts } from './account.ts';
import { session } from './auth.ts';

const byId = z.object({ id: z.int() });
const role = z.enum(ROLES);
const token = z.string().max(200);

const oneTimeLink = z.object({
  link: z.string().describe('Shown only this once; it works once'),
  expiresAt: isoTime,
});
export type OneTimeLink = z.output<typeof oneTimeLink>;

const member = z.object({
  id: z.int(),
  email: z.string(),
  name: z.string(),
  role,
  operator: z.boolean(),
  active: z.boolean(),
  lastActiveAt: isoTime.nullable(),
  linkedTo: z
    .string()
    .nullable()
    .optional()
    .describe('For admins: what the sign-in provider calls them, if they are linked to it'),
});
export type Member = z.output<typeof member>;

const invitation = z.object({
  id: z.int(),
  email: z.string(),
  role,
  createdBy: z.string(),
  expiresAt: isoTime,
});
export type Invitation = z.output<typeof invitation>;

const sensorKey = apiKey.extend({ source: z.string() });
export type SensorKey = z.output<typeof sensorKey>;

const tenant = z.object({
  id: z.int(),
  name: z.string(),
  members: z.int(),
  createdAt: isoTime,
  counts: quotaAmounts,
  limits: z.object({ user: quotaAmounts, organization: quotaAmounts }),
});
export type Tenant = z.output<typeof tenant>;

const auditEntry = z.object({
  id: z.int(),
  at: isoTime,
  actor: z.string(),
  action: z.string(),
  target: z.string(),
  detail: z.string(),
});
export type AuditRecord = z.output<typeof auditEntry>;

export const memberRoutes = defineRoutes({
  'GET /api/v1/members': {
    summary: 'The members of the organization',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.array(member) }),
  },
  'POST /api/v1/members/:id': {
    summary: 'Change a member’s role, or deactivate or reactivate them',
    access: 'admin',
    input: byId.extend({ role: role.optional(), active: z.boolean().optional() }),
    output: member,
  },
  'POST /api/v1/members/:id/password-reset': {
    summary: 'Create a link with which a member chooses a new password',
    access: 'admin',
    input: byId,
    output: oneTimeLink,
  },
  'DELETE /api/v1/members/:id/sso': {
    summary: 'Unlink a member from the sign-in provider, which ends their sessions',
    access: 'admin',
    input: byId,
    output: success,
  },
  'GET /api/v1/invitations': {
    summary: 'The invitations that are still open',
    access: 'admin',
    input: nothing,
    output: z.object({ results: z.array(invitation) }),
  },
  'POST /api/v1/invitations': {
    summary: 'Invite someone; an earlier invitation to the same address stops working',
    access: 'admin',
    input: z.object({ email, role }),
    output: oneTimeLink,
  },
  'DELETE /api/v1/invitations/:id': {
    summary: 'Withdraw an invitation',
    access: 'admin',
    input: byId,
    output: success,
  },
  'POST /api/v1/join/check': {
    summary: 'What an invitation or a password link is for',
    access: 'public',
    input: z.object({ token }),
    output: z.object({
      purpose: z.enum(['invitation', 'reset']),
      email: z.string(),
      organization: z.string(),
    }),
  },
  'POST /api/v1/join': {
    summary: 'Use an invitation or a password link, and sign in',
    access: 'public',
    input: z.object({ token, password: newPassword, name: z.string().trim().max(100).default('') }),
    output: session,
  },
  'GET /api/v1/sensor-keys': {
    summary: 'The keys with which sensors import',
    access: 'admin',
    input: nothing,
    output: z.object({ results: z.array(sensorKey) }),
  },
  'POST /api/v1/sensor-keys': {
    summary: 'Create a key that can only import, into one source',
    access: 'admin',
    input: z.object({ name: keyName, source: sourceName }),
    output: newKey,
  },
  'DELETE /api/v1/sensor-keys/:id': {
    summary: 'Revoke a sensor key',
    access: 'admin',
    input: byId,
    output: success,
  },
  'GET /api/v1/audit': {
    summary: 'Who changed what in the organization',
    access: 'admin',
    input: z.object({ ...paging(['at']), ...timeRange, actor: z.string().optional() }),
    output: pageOf(auditEntry),
  },
  'GET /api/v1/tenants': {
    summary: 'The organizations of the instance, with their use and limits',
    access: 'operator',
    input: nothing,
    output: z.object({ results: z.array(tenant) }),
  },
  'POST /api/v1/tenants': {
    summary: 'Create an organization, and invite its first admin',
    access: 'operator',
    input: z.object({ name: tenantName, email }),
    output: oneTimeLink.extend(byId.shape),
  },
  'POST /api/v1/tenants/:id': {
    summary: 'Rename an organization, or set limits for it and for each of its members',
    access: 'operator',
    input: byId.extend({
      name: tenantName.optional(),
      user: quotaAmounts.partial().default({}),
      organization: quotaAmounts.partial().default({}),
    }),
    output: success,
  },
  'POST /api/v1/tenants/:id/invitations': {
    summary: 'Invite an admin to an organization',
    access: 'operator',
    input: byId.extend({ email }),
    output: oneTimeLink,
  },
});
