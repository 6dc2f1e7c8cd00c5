// The records of the PassiveTotal interface, written from its specification and never from contract/.

/** Names of fields, separated by spaces, that all have one shape. */
const all = (shape, names) => Object.fromEntries(names.split(' ').map((name) => [name, shape]));

export const text = (value) => typeof value === 'string';
export const integer = Number.isInteger;
export const flag = (value) => typeof value === 'boolean';
export const present = (value) => value !== undefined;
export const orNull = (shape) => (value) => value === null || mismatches(value, shape).length === 0;
export const texts = (value) => Array.isArray(value) && value.every(text);
export const list = Array.isArray;
export const object = (value) => typeof value === 'object' && value !== null && !list(value);
/** An object with at least one key, each of whose values has this shape. */
export const keyed = (shape) => ({ '*': shape });

const DAY = /^\d{4}-\d\d-\d\d$/;
const TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/;
const MICRO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}/;
const OFFSET_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}[+-]\d\d:?\d\d$/;
const CERTIFICATE_TIME = /^[A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d \d{4} GMT$/;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const LINK = /^https?:\/\//;

/** Where a value departs from a shape. `[shape]` demands at least one item, so that none passes empty. */
export function mismatches(value, shape, path = 'reply') {
  const wrong = [`${path} is ${JSON.stringify(value)?.slice(0, 80)}`];
  if (typeof shape === 'function') return shape(value) ? [] : wrong;
  if (shape instanceof RegExp) return text(value) && shape.test(value) ? [] : wrong;
  if (list(shape)) {
    if (!list(value) || value.length === 0) return wrong;
    return value.flatMap((item) => mismatches(item, shape[0], `${path}[]`));
  }
  if (!object(shape)) return value === shape ? [] : wrong;
  if (!object(value)) return wrong;
  if (shape['*']) return mismatches(Object.values(value), [shape['*']], path);
  return Object.entries(shape).flatMap(([name, field]) =>
    mismatches(value[name], field, `${path}.${name}`),
  );
}

const seen = all(TIME, 'firstSeen lastSeen');
const tagMeta = keyed({ creator: text, created_at: text });

export const artifact = {
  ...all(UUID, 'guid project'),
  ...all(text, 'query type owner organization creator'),
  ...all(flag, 'monitor monitorable'),
  ...all(texts, 'user_tags system_tags global_tags'),
  created: MICRO_TIME,
  tag_meta: object,
  links: all(/^\//, 'self project tag'),
};
export const artifactTags = {
  ...all(texts, 'user_tags tags system_tags'),
  tag_meta: tagMeta,
  success: true,
};

export const project = {
  ...all(text, 'name description owner organization creator'),
  ...all(flag, 'featured active'),
  ...all(texts, 'subscribers collaborators tags'),
  guid: UUID,
  visibility: /^(public|private|analyst)$/,
  created: MICRO_TIME,
  links: all(/^\//, 'tag self artifact'),
};

export const account = {
  ...all(
    text,
    'username firstName lastName fullName organization suppliedOrganization jobRole country',
  ),
  ...all(
    text,
    'phoneNumber stateOrRegion accountStatus user_id user_hash monitorFrequency approvedSources',
  ),
  ...all(DAY, 'firstActive lastActive'),
  ...all(/^(True|False)$/, 'verified enterpriseUser'),
  ...all(present, 'event_code ssoIntegrationId ssoAuthPartnerId workspaceId'),
  ...all(flag, 'projectPrivateQuotaExceeded searchWebQuotaExceeded searchApiQuotaExceeded'),
  ...all(flag, 'projectPublicQuotaExceeded admin ssoSuccess guest'),
  roles: [text],
  permissions: list,
  features: {
    ...all(flag, 'two_factor_enabled analyst_insights analyst_projects async_heatmap tab_update'),
    ...all(flag, 'exposed_services data_table_improvement project_selector_v2 whois_history'),
    ...all(flag, 'server_side_facets projects_tabs projects_share data_table_paginated'),
  },
};

export const organization = {
  ...all(object, 'licenses licensedMembers'),
  ...all(integer, 'searchQuota watchQuota'),
  ...all(flag, 'active hasVendorCreds'),
  ...all(text, 'id status name lastActive'),
  ...all(list, 'acceptableDomains inactiveMembers'),
  ...all(
    present,
    'seats features showTeamSearchHistory defaultDomains disabledMembers usersNotSignedUpYet sources',
  ),
  registered: TIME,
  admins: [text],
};

const COUNTED =
  'basic_monitors keyword_monitors projects_private projects_public search_api search_web';
export const quota = {
  counts: all(integer, COUNTED),
  freebies: all(integer, 'search_api search_web'),
  limits: {
    ...all(integer, `${COUNTED} monitor_results create_crawls crawl_submissions`),
    monitor_frequency: text,
  },
  ...all(text, 'last_reset next_reset organization owner'),
  guid: UUID,
  username: orNull(text),
  profile: all(text, 'analysis workflow'),
};

export const source = {
  ...all(text, 'source label description website'),
  ...all(flag, 'authRequired auth active controllable'),
  ...all(texts, 'type access'),
  authMethod: { apiKey: text },
  configuration: object,
  org_configuration: present,
};
export const historyEntry = {
  ...all(text, 'focus context username source type'),
  dt: TIME,
  guid: present,
};
export const teamEntry = { ...historyEntry, context: integer, additional: object };

export const article = {
  ...all(text, 'guid title summary type publishedDate'),
  link: LINK,
  categories: list,
  tags: texts,
  indicators: [{ type: text, count: integer, values: [text], source: text }],
};
export const threatIndicator = {
  ...all(text, 'value type source guid link'),
  publishedDate: OFFSET_TIME,
  tags: texts,
};
export const profile = {
  ...all(text, 'id title'),
  ...all(LINK, 'link indicators'),
  ...all(integer, 'osintIndicatorsCount providerIndicatorsCount'),
  aliases: texts,
  tags: (tags) =>
    list(tags) && tags.every((tag) => text(tag.label) && orNull(text)(tag.countryCode)),
};
export const profileIndicator = {
  ...all(text, 'id profileId type value category'),
  ...all(OFFSET_TIME, 'firstSeen lastSeen'),
  ...all(present, 'osintUrl articleGuids'),
  osint: flag,
};

export const enrichment = {
  ...all(text, 'queryValue queryType primaryDomain classification'),
  ...all(flag, 'sinkhole everCompromised dynamicDns'),
  tld: /^\./,
  tags: [text],
  tag_meta: tagMeta,
};
export const malware = {
  collectionDate: /^\d{4}-\d\d-\d\d/,
  ...all(text, 'sample source sourceUrl'),
};
export const osint = {
  derived: flag,
  inReport: [text],
  ...all(text, 'source sourceUrl'),
  tags: texts,
};
export const bulkOsint = {
  derived: flag,
  in_report: [text],
  ...all(text, 'source source_url'),
  tags: texts,
};

export const whois = {
  ...all(text, 'domain whoisServer registrar name organization telephone contactEmail'),
  ...all(OFFSET_TIME, 'registered registryUpdatedAt lastLoadedAt expiresAt'),
  ...all(object, 'registrant admin tech billing zone'),
  nameServers: [text],
};
export const keywordMatch = all(text, 'fieldMatch focusPoint matchType');
export const dnsRecord = {
  ...all(TIME, 'firstSeen lastSeen collected'),
  ...all(text, 'resolveType value resolve recordType'),
  recordHash: /^[0-9a-f]+$/,
  source: [text],
};

const NAME_PARTS =
  'CommonName OrganizationName OrganizationUnitName Country StateOrProvinceName Province ' +
  'LocalityName StreetAddress EmailAddress GivenName Surname SerialNumber';
export const certificate = {
  sha1: /^[0-9a-f]{40}$/,
  fingerprint: /^([0-9a-f]{2}:)+[0-9a-f]{2}$/,
  ...all(text, 'serialNumber sslVersion'),
  ...all(CERTIFICATE_TIME, 'issueDate expirationDate'),
  ...all(orNull(text), NAME_PARTS.replace(/\w+/g, 'issuer$& subject$&')),
};
export const certificateSighting = {
  sha1: text,
  ...all(DAY, 'firstSeen lastSeen'),
  ipAddresses: [text],
};

export const listOf = (record) => ({ totalRecords: integer, success: true, results: [record] });
export const component = { ...all(text, 'label category'), version: orNull(text), ...seen };
export const pair = { ...all(text, 'cause parent child'), ...seen };
export const tracker = { ...all(text, 'attributeType attributeValue'), ...seen };
export const cookie = { ...all(text, 'cookieDomain cookieName hostname'), ...seen };
export const hostCookie = { ...cookie, ...all(DAY, 'firstSeen lastSeen') };

export const surface = {
  id: integer,
  name: text,
  priorities: all({ observationCount: integer, link: LINK }, 'high medium low'),
};
export const priority = {
  ...all(integer, 'activeInsightCount totalInsightCount totalObservations'),
  insights: [{ ...all(text, 'name description'), observationCount: integer, link: LINK }],
};
export const paged = { ...all(integer, 'totalCount totalPages'), nextPage: orNull(LINK) };
export const assetPage = { ...paged, assets: [{ ...all(text, 'type name'), ...seen }] };
export const componentPage = {
  ...paged,
  vulnerableComponents: [{ ...all(text, 'name type severity'), count: integer }],
};
export const cvePage = {
  ...paged,
  cves: [
    {
      cveId: text,
      cwes: list,
      priorityScore: Number.isFinite,
      observationCount: integer,
      cveLink: LINK,
    },
  ],
};
