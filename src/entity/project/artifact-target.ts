import {
  ARTIFACT_TYPES,
  type ArtifactType,
  isValueType,
  readArtifact,
  type TypedQuery,
} from '#contract/terms/artifacts.ts';
import { CERTIFICATE_FIELDS } from '#contract/terms/certificates.ts';
import { type Target, toTarget } from '#src/entity/value/target.ts';

const KINDS: Partial<Record<ArtifactType, string>> = {
  certificate_sha1: 'certificate',
  certificate_sha256: 'certificate',
  component: 'component',
  tracker: 'tracker',
  cookies_name: 'cookie',
  cookies_domain: 'cookie-domain',
  whois_field: 'whois',
};

function typeOfCertificateField(field = ''): ArtifactType {
  const name = `certificate_${field.toLowerCase().replace('unitname', 'unit')}`;
  return ARTIFACT_TYPES.find((type) => type === name) ?? 'other';
}

/** What an artifact pivots to. */
export function targetOfArtifact({ type, query }: TypedQuery): Target {
  const field = CERTIFICATE_FIELDS.find((each) => typeOfCertificateField(each) === type);
  if (field && type !== 'other') return toTarget(query, 'certificate-field', field);
  return toTarget(query, KINDS[type] ?? (isValueType(type) ? undefined : type));
}

/** The artifact that a value on screen becomes. A hash is a file's unless it is shown as a certificate. */
export function artifactOfTarget({ text: query, kind, attribute }: Target): TypedQuery {
  if (kind === 'certificate-field') return { query, type: typeOfCertificateField(attribute) };
  const candidates = ARTIFACT_TYPES.filter((type) => kind && (KINDS[type] ?? type) === kind);
  const attempts = candidates.length > 0 ? candidates : ['hash_sha1', undefined];
  for (const type of attempts) {
    const read = readArtifact(query, type);
    if ('type' in read) return read;
  }
  return { query, type: 'other' };
}
