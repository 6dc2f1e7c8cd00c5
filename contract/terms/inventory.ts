export const ASSET_TYPES = [
  'DOMAIN',
  'HOST',
  'IP_ADDRESS',
  'IP_BLOCK',
  'AS',
  'PAGE',
  'SSL_CERT',
  'CONTACT',
] as const;
export type AssetType = (typeof ASSET_TYPES)[number];

export const ASSET_TYPE_LABELS: Record<AssetType, string> = {
  DOMAIN: 'Domain',
  HOST: 'Host',
  IP_ADDRESS: 'IP address',
  IP_BLOCK: 'Address block',
  AS: 'AS number',
  PAGE: 'Page',
  SSL_CERT: 'Certificate',
  CONTACT: 'Contact',
};

export const ASSET_STATES = [
  'CONFIRMED',
  'CANDIDATE',
  'CANDIDATE_INVESTIGATE',
  'ASSOCIATED_THIRDPARTY',
  'ASSOCIATED_PARTNER',
] as const;
export type AssetState = (typeof ASSET_STATES)[number];

export const REMOVED_STATES = ['DISMISSED', 'ARCHIVED'] as const;
export type RemovedState = (typeof REMOVED_STATES)[number];

export const STATE_LABELS: Record<AssetState | RemovedState, string> = {
  CONFIRMED: 'Approved',
  CANDIDATE: 'Candidate',
  CANDIDATE_INVESTIGATE: 'To investigate',
  ASSOCIATED_THIRDPARTY: 'Dependency',
  ASSOCIATED_PARTNER: 'Monitor only',
  DISMISSED: 'Dismissed',
  ARCHIVED: 'Archived',
};

export const ASSET_PRIORITIES = ['HIGH', 'MEDIUM', 'LOW', 'NONE'] as const;
export type AssetPriority = (typeof ASSET_PRIORITIES)[number];

export const ASSET_PRIORITY_LABELS: Record<AssetPriority, string> = {
  HIGH: 'High',
  MEDIUM: 'Medium',
  LOW: 'Low',
  NONE: 'None',
};

export type Confidence = 'ABSOLUTE' | 'HIGH' | 'MEDIUM' | 'LOW' | 'UNKNOWN';

/** A seed is an asset, or the name of an organization as registries write it. */
export type SeedType = AssetType | 'ORGANIZATION';

export const VENDOR_TIERS = ['critical', 'important', 'standard'] as const;
export type VendorTier = (typeof VENDOR_TIERS)[number];

export const VENDOR_TIER_LABELS: Record<VendorTier, string> = {
  critical: 'Critical',
  important: 'Important',
  standard: 'Standard',
};

/** The vendor id of a tenant's own assets. */
export const OWN = 0;

/** The lists of timed values in an asset's details, in the order and words in which people read them. */
export const TIMED_FIELDS = {
  ipAddresses: 'Address',
  cnames: 'Alias',
  nameServers: 'Name server',
  mailServers: 'Mail server',
  titles: 'Page title',
  netNames: 'Network name',
  netRanges: 'Network range',
  bgpPrefixes: 'Announced prefix',
  asnNumbers: 'AS number',
  asNames: 'AS name',
  countries: 'Country',
  names: 'Name',
  organizations: 'Organization',
  registrarNames: 'Registrar',
  registrarCreatedAt: 'Registered',
  registrarUpdatedAt: 'Registration updated',
  registrarExpiresAt: 'Registration expires',
  domainStatuses: 'Status',
  whoisServers: 'WHOIS server',
  registrantOrgs: 'Registrant organization',
  registrantNames: 'Registrant',
  registrantContacts: 'Registrant e-mail',
  registrantPhones: 'Registrant telephone',
  adminOrgs: 'Admin organization',
  adminNames: 'Admin',
  adminContacts: 'Admin e-mail',
  adminPhones: 'Admin telephone',
  technicalOrgs: 'Technical organization',
  technicalNames: 'Technical contact',
  technicalContacts: 'Technical e-mail',
  technicalPhones: 'Technical telephone',
} as const;
export type TimedField = keyof typeof TIMED_FIELDS;

/** A test of one field, or a group of filters. */
export type AssetFilter =
  | { name: string; operator: string; value?: unknown }
  | { condition: string; value: AssetFilter[] };
