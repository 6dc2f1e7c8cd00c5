/** The spec's ten types, then those that real reports need besides. A block is an `ip`. */
export const INDICATOR_TYPES = [
  'domain',
  'ip',
  'url',
  'email',
  'whois_email',
  'soa_email',
  'hash_md5',
  'hash_sha256',
  'certificate_sha1',
  'pdb_path',
  'hash_sha1',
  'hash_sha512',
  'certificate_sha256',
  'certificate_serial',
  'asn',
  'ja3',
  'ja4',
  'other',
] as const;
export type IndicatorType = (typeof INDICATOR_TYPES)[number];

export const INDICATOR_LABELS: Record<IndicatorType, string> = {
  domain: 'Domain',
  ip: 'IP address',
  url: 'URL',
  email: 'E-mail address',
  whois_email: 'WHOIS e-mail',
  soa_email: 'SOA e-mail',
  hash_md5: 'MD5',
  hash_sha256: 'SHA-256',
  certificate_sha1: 'Certificate SHA-1',
  pdb_path: 'PDB path',
  hash_sha1: 'SHA-1',
  hash_sha512: 'SHA-512',
  certificate_sha256: 'Certificate SHA-256',
  certificate_serial: 'Certificate serial',
  asn: 'AS number',
  ja3: 'JA3 fingerprint',
  ja4: 'JA4 fingerprint',
  other: 'Other',
};

export const PROFILE_TYPES = ['actor', 'tool', 'backdoor'] as const;
export type ProfileType = (typeof PROFILE_TYPES)[number];

/** The Traffic Light Protocol, from the most open to the most restricted. */
export const TLP_LEVELS = ['clear', 'green', 'amber', 'amber+strict', 'red'] as const;
export type Tlp = (typeof TLP_LEVELS)[number];

export function tlpLabel(tlp: Tlp): string {
  return `TLP:${tlp.toUpperCase()}`;
}

export function strictestTlp(levels: readonly (Tlp | null | undefined)[]): Tlp | null {
  return TLP_LEVELS.findLast((level) => levels.includes(level)) ?? null;
}

/** Amber and red stay inside the organization. */
export function isRestricted(tlp: Tlp | null): boolean {
  return tlp !== null && tlp !== 'clear' && tlp !== 'green';
}

/** The strictest marking written in a text. `TLP:WHITE` is the old name of `TLP:CLEAR`. */
export function findTlp(text: string): Tlp | null {
  const marks = text.matchAll(/\bTLP[:_ -]{1,2}(white|clear|green|amber(?:\+strict)?|red)\b/gi);
  const levels = [...marks].map(([, level = '']) => level.toLowerCase().replace('white', 'clear'));
  return strictestTlp(levels as Tlp[]);
}

/** An article accuses an `indicator`, and only names `context`. */
export const VALUE_ROLES = ['indicator', 'context'] as const;
export type ValueRole = (typeof VALUE_ROLES)[number];

/** The MISP tag by which Spoor's own exports state a role. */
export function roleTag(role: ValueRole): string {
  return `spoor:role="${role}"`;
}

/** The MISP tag that names the type of a value which MISP can only call `other`. */
export function typeTag(type: string): string {
  return `spoor:type="${type}"`;
}

/** Why a value is context. */
export const CONTEXT_REASONS = [
  'victim',
  'legitimate',
  'service',
  'reference',
  'publisher',
  'name',
  'version',
  'private',
  'too-wide',
  'url-part',
  'unflagged',
  'analyst',
] as const;
export type ContextReason = (typeof CONTEXT_REASONS)[number];

export const CONTEXT_LABELS: Record<ContextReason, string> = {
  victim: 'Victim or target',
  legitimate: 'Legitimate or a decoy',
  service: 'Service that malware uses',
  reference: 'Reference',
  publisher: 'The publisher’s own',
  name: 'File or detection name',
  version: 'Version number',
  private: 'Private address',
  'too-wide': 'Block too wide',
  'url-part': 'Host of a URL',
  unflagged: 'Not marked for detection',
  analyst: 'Set by an analyst',
};

/** Only a current indicator counts against a value. A publisher may list one as `benign`. */
export const INDICATOR_STATUSES = ['current', 'expired', 'revoked', 'benign', 'context'] as const;
export type IndicatorStatus = (typeof INDICATOR_STATUSES)[number];

/** Why a reported value does not count now. `listed` is on a warning list of benign infrastructure. */
export const DISCOUNTS = [
  'context',
  'revoked',
  'expired',
  'benign',
  'cleared',
  'popular',
  'platform',
  'resolver',
  'listed',
  'faded',
] as const;
export type Discount = (typeof DISCOUNTS)[number];

/** The groups of indicator types that age alike. */
export const AGEING_KINDS = ['address', 'domain', 'url', 'hash'] as const;
export type AgeingKind = (typeof AGEING_KINDS)[number];

/** The days after which an indicator has faded. 0 is never. */
export const DEFAULT_PERIODS: Record<AgeingKind, number> = {
  address: 60,
  domain: 365,
  url: 365,
  hash: 0,
};

export const REPUTATION_CLASSES = ['MALICIOUS', 'SUSPICIOUS', 'UNKNOWN', 'GOOD'] as const;

/** How an indicator bears on a value that was looked up, from the closest tie to the loosest. */
export const MENTION_WAYS = ['exact', 'host', 'parent', 'block', 'address', 'url'] as const;
export type MentionWay = (typeof MENTION_WAYS)[number];

export const MATCH_STATES = ['new', 'acknowledged', 'dismissed'] as const;
export type MatchState = (typeof MATCH_STATES)[number];

/** A match's story shows this long before and after each machine's first contact. */
export const STORY_WINDOW_MS = 5 * 60_000;

/** How what a sensor saw falls under an indicator. */
export const MATCH_WAYS = ['exact', 'subdomain', 'block', 'url-host'] as const;
export type MatchWay = (typeof MATCH_WAYS)[number];

/** Where a sensor saw it. All but `answer` are also the ways of a contact. */
export const SIGHTING_WAYS = [
  'query',
  'answer',
  'tls',
  'http',
  'out',
  'in',
  'file',
  'served',
] as const;
export type SightingWay = (typeof SIGHTING_WAYS)[number];

/** The contacts that an outsider began. */
export const INBOUND_WAYS = ['in', 'served'] as const;

export const SIGHTING_LABELS: Record<SightingWay, string> = {
  query: 'DNS query',
  answer: 'DNS answer',
  tls: 'TLS',
  http: 'HTTP',
  out: 'Outbound',
  in: 'Inbound',
  file: 'File',
  served: 'Inbound request',
};

/** An article that is dated by its folder may have only a year and a month. */
export const DATE_PRECISIONS = ['day', 'month'] as const;
export type DatePrecision = (typeof DATE_PRECISIONS)[number];

/** A row of a list has all the addresses of its match's machines, and the names of so many. */
export const MOST_MACHINES_NAMED = 50;
