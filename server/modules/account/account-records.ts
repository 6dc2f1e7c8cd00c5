import type { Output } from '#contract/routes.ts';
import type { QuotaRecord } from '#contract/routes/workspace/account.ts';
import type { QuotaAmounts, QuotaScope } from '#contract/terms/quotas.ts';
import { toDay, toPlainTime } from '#contract/time.ts';
import { stableUuid } from '#server/exports/value-list.ts';
import { usesCodes } from '#server/modules/account/sign-in/codes.ts';
import { issuerOf } from '#server/modules/account/sign-in/identity-links.ts';
import {
  type Allowance,
  loadAllowance,
  loadLimits,
  quotaPeriod,
} from '#server/modules/quotas/quotas.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { hashToken } from '#server/platform/auth/secrets.ts';
import { getTenant } from '#server/platform/auth/tenants.ts';
import { getUser, usersOf } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { EVERY_USE } from './quota-uses.ts';

// The spec's records describe a commercial service. What has no counterpart here is left empty.

/** Monitors are checked as data arrives, not by the clock. */
const MONITOR_FREQUENCY = 'continuous';

const FEATURES = {
  analyst_insights: true,
  analyst_projects: true,
  async_heatmap: true,
  tab_update: false,
  exposed_services: true,
  data_table_improvement: false,
  project_selector_v2: false,
  whois_history: true,
  server_side_facets: false,
  projects_tabs: true,
  projects_share: true,
  data_table_paginated: true,
};

export async function accountRecord(
  db: WorkspaceDb,
  caller: Caller,
): Promise<Output<'GET /pt/v2/account'>> {
  const user = await getUser(db, caller.userId);
  const allowance = await loadAllowance(db, caller, EVERY_USE);
  const sources = await visibleSources(db, caller.tenantId);
  const issuer = await issuerOf(db, caller.userId);
  const [firstName = '', ...otherNames] = caller.name.split(/\s+/);
  return {
    username: caller.username,
    user_id: String(caller.userId),
    user_hash: hashToken(caller.username),
    fullName: caller.name,
    firstName,
    lastName: otherNames.join(' '),
    organization: caller.tenantName,
    suppliedOrganization: caller.tenantName,
    workspaceId: caller.tenantId,
    accountStatus: 'active',
    firstActive: toDay(user.createdAt),
    lastActive: toDay(Date.now()),
    admin: caller.role === 'admin',
    roles: caller.operator ? [caller.role, 'operator'] : [caller.role],
    approvedSources: sources.namesOf(sources.ids).join(', '),
    monitorFrequency: MONITOR_FREQUENCY,
    features: { ...FEATURES, two_factor_enabled: await usesCodes(db, caller.userId) },
    searchWebQuotaExceeded: allowance.spentScope('search_web') !== undefined,
    searchApiQuotaExceeded: allowance.spentScope('search_api') !== undefined,
    projectPrivateQuotaExceeded: allowance.spentScope('projects_private') !== undefined,
    projectPublicQuotaExceeded: allowance.spentScope('projects_public') !== undefined,
    verified: 'False',
    enterpriseUser: 'False',
    guest: false,
    ssoSuccess: issuer !== null,
    permissions: [],
    jobRole: '',
    country: '',
    phoneNumber: '',
    stateOrRegion: '',
    event_code: null,
    ssoIntegrationId: issuer,
    ssoAuthPartnerId: null,
  };
}

export async function organizationRecord(
  db: WorkspaceDb,
  { tenantId, tenantName }: Caller,
): Promise<Output<'GET /pt/v2/account/organization'>> {
  const tenant = await getTenant(db, tenantId);
  const users = await usersOf(db, tenantId);
  const emails = (keep: (user: (typeof users)[number]) => boolean): string[] =>
    users.filter(keep).map(({ email }) => email);
  const limits = (await loadLimits(db, tenantId)).organization;
  return {
    id: String(tenantId),
    name: tenantName,
    status: 'active',
    active: true,
    registered: toPlainTime(tenant.createdAt),
    lastActive: toPlainTime(Date.now()),
    admins: emails(({ active, role }) => active === 1 && role === 'admin'),
    activeMembers: emails(({ active }) => active === 1),
    inactiveMembers: emails(({ active }) => active === 0),
    searchQuota: limits.search_api,
    watchQuota: limits.basic_monitors,
    showTeamSearchHistory: true,
    hasVendorCreds: false,
    acceptableDomains: [],
    licenses: {},
    licensedMembers: {},
    seats: null,
    features: null,
    defaultDomains: null,
    disabledMembers: null,
    usersNotSignedUpYet: null,
    sources: null,
  };
}

function quotaOf(caller: Caller, { counts, limits }: Allowance, scope: QuotaScope): QuotaRecord {
  const { start, end } = quotaPeriod();
  const isUser = scope === 'user';
  const unused = { monitor_results: 0, create_crawls: 0, crawl_submissions: 0 };
  return {
    guid: stableUuid('quota', scope, String(isUser ? caller.userId : caller.tenantId)),
    owner: isUser ? caller.username : caller.tenantName,
    organization: caller.tenantName,
    username: isUser ? caller.username : null,
    counts: counts[scope],
    limits: { ...limits[scope], ...unused, monitor_frequency: MONITOR_FREQUENCY },
    quotaInterval: 'monthly',
    last_reset: toPlainTime(start),
    next_reset: toPlainTime(end),
    freebies: { search_api: 0, search_web: 0 },
    profile: { analysis: '', workflow: '' },
  };
}

function searchesIn(amounts: QuotaAmounts): { searchApi: number; searchWeb: number } {
  return { searchApi: amounts.search_api, searchWeb: amounts.search_web };
}

export async function quotaRecord(
  db: WorkspaceDb,
  caller: Caller,
): Promise<Output<'GET /pt/v2/account/quota'>> {
  const allowance = await loadAllowance(db, caller, EVERY_USE);
  const { counts, limits } = allowance;
  return {
    user: {
      ...quotaOf(caller, allowance, 'user'),
      quotas: { account_type: caller.role },
      licenseCounts: searchesIn(counts.user),
      licenseLimits: searchesIn(limits.user),
    },
    organization: {
      ...quotaOf(caller, allowance, 'organization'),
      licenseCounts: { enterprise: searchesIn(counts.organization) },
      licenseLimits: { enterprise: searchesIn(limits.organization) },
    },
  };
}
