export const QUOTA_NAMES = [
  'search_web',
  'search_api',
  'projects_private',
  'projects_public',
  'basic_monitors',
  'keyword_monitors',
] as const;
export type QuotaName = (typeof QUOTA_NAMES)[number];
export type QuotaAmounts = Record<QuotaName, number>;

/** A `user` limit holds for each member of an organization. */
export const QUOTA_SCOPES = ['user', 'organization'] as const;
export type QuotaScope = (typeof QUOTA_SCOPES)[number];

export const QUOTA_LABELS: Record<QuotaName, string> = {
  search_web: 'Dashboard lookups',
  search_api: 'API lookups',
  projects_private: 'Private projects',
  projects_public: 'Public projects',
  basic_monitors: 'Monitors',
  keyword_monitors: 'Keyword monitors',
};
