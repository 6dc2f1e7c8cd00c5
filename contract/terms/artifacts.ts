import { refang } from '#contract/values/defang.ts';
import { explainUnreadable, readValue, type Value } from '#contract/values/values.ts';

const NAME_FIELDS = {
  commonname: 'common name',
  alternativename: 'alternative name',
  organizationname: 'organization',
  organizationunit: 'unit',
  streetaddress: 'street',
  localityname: 'locality',
  stateorprovincename: 'state',
  country: 'country',
  serialnumber: 'serial number',
};
type NameFieldType = `certificate_${'issuer' | 'subject'}${keyof typeof NAME_FIELDS}`;

const nameFieldLabels = Object.fromEntries(
  ['issuer', 'subject'].flatMap((party) =>
    Object.entries(NAME_FIELDS).map(([field, label]) => [
      `certificate_${party}${field}`,
      `Certificate ${party} ${label}`,
    ]),
  ),
) as Record<NameFieldType, string>;

/** The types that have one normal spelling. */
const VALUE_TYPE_LABELS = {
  domain: 'Domain',
  wildcard: 'Wildcard',
  ip: 'IP address',
  cidr: 'Address block',
  url: 'URL',
  email: 'E-mail address',
  certificate_sha1: 'Certificate SHA-1',
  certificate_sha256: 'Certificate SHA-256',
  hash_md5: 'MD5',
  hash_sha1: 'SHA-1',
  hash_sha256: 'SHA-256',
  hash_sha512: 'SHA-512',
  ja4: 'JA4 fingerprint',
  asn: 'AS number',
  cve: 'CVE',
};

export const ARTIFACT_LABELS = {
  ...VALUE_TYPE_LABELS,
  pdns_keyword: 'Keyword',
  component: 'Component',
  tracker: 'Tracker',
  cookies_name: 'Cookie name',
  cookies_domain: 'Cookie domain',
  whois_field: 'WHOIS field',
  certificate_serialnumber: 'Certificate serial',
  ...nameFieldLabels,
  other: 'Other',
};
export type ArtifactType = keyof typeof ARTIFACT_LABELS;
export const ARTIFACT_TYPES = Object.keys(ARTIFACT_LABELS) as [ArtifactType, ...ArtifactType[]];

export const KEYWORD_TYPE = 'pdns_keyword';
const MIN_KEYWORD_LENGTH = 3;
const MAX_QUERY_LENGTH = 8192;
const MONITORABLE = new Set<ArtifactType>([
  'domain',
  'ip',
  'certificate_sha1',
  'certificate_sha256',
  KEYWORD_TYPE,
]);

export function isMonitorable(type: ArtifactType): boolean {
  return MONITORABLE.has(type);
}

/** Artifacts of the other types are free text, and cannot be classified. */
export function isValueType(type: ArtifactType): boolean {
  return Object.hasOwn(VALUE_TYPE_LABELS, type);
}

/** The types that a value can have, the likeliest first. As in the spec, a SHA-1 is a certificate's. */
function typesOf(value: Value): [ArtifactType, ...ArtifactType[]] {
  switch (value.type) {
    case 'hash':
      if (value.algorithm === 'sha1') return ['certificate_sha1', 'hash_sha1'];
      if (value.algorithm === 'sha256') return ['hash_sha256', 'certificate_sha256'];
      if (value.algorithm === 'ja4') return ['ja4'];
      return [`hash_${value.algorithm}`];
    case 'domain':
      if (value.text.startsWith('*.')) return ['wildcard', 'domain'];
      return value.text.includes('.') ? ['domain', 'wildcard'] : [KEYWORD_TYPE, 'domain'];
    case 'cidr':
      return ['cidr', 'ip'];
    default:
      return [value.type];
  }
}

export interface TypedQuery {
  type: ArtifactType;
  query: string;
}

function readFreeText(text: string, type: ArtifactType): TypedQuery | { problem: string } {
  if (type !== KEYWORD_TYPE) return { type, query: text };
  const query = refang(text).toLowerCase();
  if (query.length >= MIN_KEYWORD_LENGTH) return { type, query };
  return { problem: `The keyword "${text}" has fewer than ${MIN_KEYWORD_LENGTH} characters` };
}

/** Normalises an artifact's query and checks it against its type, which is guessed if not given. */
export function readArtifact(input: string, claimed?: string): TypedQuery | { problem: string } {
  const text = input.trim();
  const shown = text.length > 80 ? `${text.slice(0, 80)}…` : text;
  const type = ARTIFACT_TYPES.find((each) => each === claimed?.toLowerCase());
  if (text === '') return { problem: 'The query is empty' };
  if (text.length > MAX_QUERY_LENGTH) return { problem: `"${shown}" is too long` };
  if (claimed && !type) return { problem: `"${shown}" has the unknown type "${claimed}"` };
  if (type && !isValueType(type)) return readFreeText(text, type);

  const value = readValue(text);
  if (!value && !type) {
    return { problem: `${explainUnreadable(text)}; for other text, give a type` };
  }
  const [likeliest, ...others] = value ? typesOf(value) : [];
  const chosen = type ?? likeliest;
  if (!value || !chosen || ![likeliest, ...others].includes(chosen)) {
    return { problem: `"${shown}" is not of the type ${type}` };
  }
  if (chosen === KEYWORD_TYPE) return readFreeText(value.text, chosen);
  // Clients send a block as an `ip` and a wildcard as a `domain`; neither can be monitored.
  const isLoose = likeliest === 'cidr' || likeliest === 'wildcard';
  return { type: isLoose ? likeliest : chosen, query: value.text };
}
