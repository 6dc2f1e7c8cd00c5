import { z } from 'zod';
import {
  day,
  isoTime,
  nothing,
  pageOf,
  paging,
  plainTime,
  startTime,
  success,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { classificationInput } from '#contract/routes/lookup/actions.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { QUOTA_NAMES } from '#contract/terms/quotas.ts';
import { newPassword } from '#contract/user-fields.ts';

const strings = z.array(z.string());

/** The same schema for each of these fields. */
function each<const Name extends string, Field extends z.ZodType>(
  names: readonly Name[],
  field: Field,
): Record<Name, Field> {
  return Object.fromEntries(names.map((name) => [name, field])) as Record<Name, Field>;
}

export const quotaAmounts = z.object(each(QUOTA_NAMES, z.int().min(0)));

const account = z.object({
  ...each(['username', 'firstName', 'lastName', 'fullName', 'accountStatus'], z.string()),
  ...each(['organization', 'suppliedOrganization', 'user_id', 'user_hash'], z.string()),
  ...each(['jobRole', 'country', 'phoneNumber', 'stateOrRegion', 'monitorFrequency'], z.string()),
  ...each(['firstActive', 'lastActive'], day),
  ...each(['verified', 'enterpriseUser'], z.enum(['True', 'False'])),
  ...each(['event_code', 'ssoAuthPartnerId'], z.null()),
  ssoIntegrationId: z
    .string()
    .nullable()
    .describe('The issuer through which the user has signed on'),
  ...each(['projectPrivateQuotaExceeded', 'projectPublicQuotaExceeded'], z.boolean()),
  ...each(['searchWebQuotaExceeded', 'searchApiQuotaExceeded'], z.boolean()),
  ...each(['admin', 'ssoSuccess', 'guest'], z.boolean()),
  ...each(['roles', 'permissions'], strings),
  workspaceId: z.int(),
  approvedSources: z.string().describe('Names, joined by commas'),
  features: z.record(z.string(), z.boolean()),
});

const organization = z.object({
  ...each(['id', 'name', 'status'], z.string()),
  ...each(['registered', 'lastActive'], plainTime),
  ...each(['searchQuota', 'watchQuota'], z.int()),
  ...each(['active', 'hasVendorCreds', 'showTeamSearchHistory'], z.boolean()),
  ...each(['acceptableDomains', 'admins', 'activeMembers', 'inactiveMembers'], strings),
  ...each(['seats', 'features', 'defaultDomains', 'disabledMembers'], z.null()),
  ...each(['usersNotSignedUpYet', 'sources'], z.null()),
  licenses: z.record(z.string(), z.int()),
  licensedMembers: z.record(z.string(), strings),
});

const searches = z.object(each(['searchApi', 'searchWeb'], z.int()));

const quota = z.object({
  counts: quotaAmounts,
  limits: quotaAmounts.extend({
    ...each(['monitor_results', 'create_crawls', 'crawl_submissions'], z.int()),
    monitor_frequency: z.string(),
  }),
  freebies: z.object(each(['search_api', 'search_web'], z.int())),
  ...each(['guid', 'organization', 'owner', 'quotaInterval'], z.string()),
  ...each(['last_reset', 'next_reset'], plainTime),
  username: z.string().nullable(),
  profile: z.object(each(['analysis', 'workflow'], z.string())),
});
export type QuotaRecord = z.output<typeof quota>;

const source = z.object({
  ...each(['source', 'label', 'description', 'website'], z.string()),
  ...each(['authRequired', 'auth', 'active', 'controllable'], z.boolean()),
  ...each(['type', 'access'], strings),
  authMethod: z.object({ apiKey: z.literal('').describe('Keys are never read back') }),
  configuration: z.object({}),
  org_configuration: z.null(),
});

const entry = z.object({
  focus: z.string(),
  dt: plainTime,
  guid: z.null(),
  username: z.string(),
  source: z.string().describe('`web` or `api`; empty where that was not recorded'),
  type: z.string(),
});
const historyEntry = entry.extend({ context: z.string().describe('The route or the page') });
export type HistoryEntry = z.output<typeof historyEntry>;

const teamEntry = entry.extend({
  context: z.int().describe('How many values the lookup was about'),
  additional: z.object({ message: z.string() }),
});
export type TeamEntry = z.output<typeof teamEntry>;

const activityFilter = z.object({
  ...paging(['dt'], { size: 1000 }),
  source: z.enum(['web', 'api']).optional(),
  focus: z.string().optional(),
  dt: startTime.optional().describe('Keep this day, UTC'),
});

export const apiKey = z.object({
  id: z.int(),
  name: z.string(),
  createdAt: isoTime,
  lastUsedAt: isoTime.nullable(),
});
export type ApiKey = z.output<typeof apiKey>;

export const keyName = z.string().trim().min(1, 'Enter a name for the key').max(100);
export const newKey = z.object({ id: z.int(), key: z.string().describe('Shown only this once') });

const dayOfUse = z.object({ day, ...each(['search_web', 'search_api'], z.int()) });
export type DayOfUse = z.output<typeof dayOfUse>;

const classifiedItem = z.object({
  value: z.string(),
  classification: z.enum(CLASSIFICATIONS),
  tags: strings,
  updatedBy: z.string(),
  updatedAt: isoTime,
});
export type ClassifiedItem = z.output<typeof classifiedItem>;

export const accountRoutes = defineRoutes({
  'GET /pt/v2/account': {
    summary: 'The caller’s account',
    description:
      'Always empty, null or false: `jobRole`, `country`, `phoneNumber`, `stateOrRegion`, ' +
      '`verified`, `enterpriseUser`, `guest`, `permissions`, `event_code` and ' +
      '`ssoAuthPartnerId`.',
    access: 'viewer',
    input: nothing,
    output: account,
  },
  'GET /pt/v2/account/organization': {
    summary: 'The caller’s organization',
    description:
      'Always empty, null or false: `licenses`, `licensedMembers`, `acceptableDomains`, ' +
      '`hasVendorCreds`, and every nullable field but `showTeamSearchHistory`.',
    access: 'viewer',
    input: nothing,
    output: organization,
  },
  'GET /pt/v2/account/quota': {
    summary: 'Use and limits, of the caller and of the organization',
    description:
      'In the dashboard, each value, keyword or pasted list is one `search_web` until it has ' +
      'been left alone for 15 minutes. With a key, each call that looks values up is one ' +
      '`search_api`. A refused call is not counted. Months are UTC. Personal projects count as ' +
      'private, and archived ones count too. `freebies`, `profile`, `monitor_results` and the ' +
      'crawl limits are unused.',
    access: 'viewer',
    input: nothing,
    output: z.object({
      user: quota.extend({
        quotas: z.object({ account_type: z.string() }),
        ...each(['licenseCounts', 'licenseLimits'], searches),
      }),
      organization: quota.extend(
        each(['licenseCounts', 'licenseLimits'], z.object({ enterprise: searches })),
      ),
    }),
  },
  'GET /pt/v2/account/sources': {
    summary: 'The sources whose data the caller can read',
    access: 'viewer',
    input: z.object({ source: z.string().trim().optional() }),
    output: z.object({ sources: z.array(source) }),
  },
  'GET /pt/v2/account/history': {
    summary: 'The caller’s lookups, newest first',
    description:
      'Lookups appear after a second and stay for 90 days. A bulk call lists its first 20 ' +
      'values. `guid` is unused.',
    access: 'viewer',
    input: activityFilter,
    output: z.object({ history: z.array(historyEntry), totalRecords: z.int() }),
  },
  'GET /pt/v2/account/organization/teamstream': {
    summary: 'What the organization has looked up, classified, tagged and flagged',
    access: 'viewer',
    input: activityFilter.extend({ type: z.string().optional() }),
    output: z.object({ teamstream: z.array(teamEntry), totalRecords: z.int() }),
  },
  'GET /pt/v2/account/classifications': {
    summary: 'The values that the organization has classified',
    access: 'viewer',
    input: z.object({ classification: classificationInput.optional() }),
    output: z.object(each(CLASSIFICATIONS, strings)),
  },
  'GET /api/v1/account/classified': {
    summary: 'A page of classified values, with who changed each last',
    access: 'viewer',
    input: z.object({
      ...paging(['updatedAt', 'value', 'classification', 'updatedBy']),
      classification: z.enum(CLASSIFICATIONS).optional(),
    }),
    output: pageOf(classifiedItem),
  },
  'GET /api/v1/account/usage': {
    summary: 'Lookups a day, of the caller and of the organization',
    access: 'viewer',
    input: z.object({ days: z.int().min(1).max(366).default(30) }),
    output: z.object(each(['user', 'organization'], z.array(dayOfUse))),
  },
  'POST /api/v1/account/profile': {
    summary: 'Change your name',
    access: 'viewer',
    input: z.object({ name: z.string().trim().max(100) }),
    output: success,
  },
  'POST /api/v1/account/password': {
    summary: 'Change your password, which ends your other sessions',
    access: 'viewer',
    input: z.object({ current: z.string().max(1024), password: newPassword }),
    output: success,
  },
  'GET /api/v1/account/keys': {
    summary: 'Your API keys',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.array(apiKey) }),
  },
  'POST /api/v1/account/keys': {
    summary: 'Create an API key',
    access: 'viewer',
    input: z.object({ name: keyName }),
    output: newKey,
  },
  'DELETE /api/v1/account/keys/:id': {
    summary: 'Revoke an API key',
    access: 'viewer',
    input: z.object({ id: z.int() }),
    output: success,
  },
});
